"""bench_<problem>, with a Python file as its only variant.

    python __main__.py LIBRARY PROBLEM FILE NAME DEFINITION [FLAG...]

DEFINITION is a peer's case as JSON, or `null`.
"""

import ctypes
import json
import os
import sys
from pathlib import Path


def main(library: str, problem: str, file: str, name: str, definition: str, *flags: str) -> int:
    """Return the exit code."""
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
    from pentathlon.support.errors import EXIT_BAD_INPUT, EXIT_ENVIRONMENT
    from pentathlon.tasks.loading import BadKernelError
    from pentathlon.tasks.serving import Kernel

    # A kernel that calls the module must get this library, and what it prints is no answer.
    os.environ["PENTATHLON_BUILD_DIR"] = str(Path(library).parents[1])
    sys.stdout = sys.stderr
    try:
        kernel = Kernel(Path(file), name, json.loads(definition))
        bench = ctypes.CDLL(library).pentathlon_bench
    except BadKernelError as error:
        print(f"{file} {error}")
        return EXIT_BAD_INPUT
    except AttributeError:
        print(f"{library} is too old for a kernel in Python")
        return EXIT_BAD_INPUT
    except OSError as error:
        print(f"cannot load {error}")
        return EXIT_ENVIRONMENT
    words = (ctypes.c_char_p * len(flags))(*map(os.fsencode, flags))
    return int(bench(problem.encode(), kernel, words, ctypes.c_size_t(len(flags))))


if __name__ == "__main__":
    # A faulty kernel may have left the device or a thread in no state for an orderly end.
    os._exit(main(*sys.argv[1:]))
