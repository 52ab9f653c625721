"""`pentathlon solve`: one operation on a user's files."""

import argparse
from pathlib import Path

from pentathlon.bench.user_kernels import sources
from pentathlon.cli import option_types
from pentathlon.cli.solve import (
    extract,
    fetch,
    inputs,
    options,
    resolve,
    runner,
    sort,
    stencil,
    visibility,
)
from pentathlon.io import overwrites, writing
from pentathlon.io.reading import Source
from pentathlon.setup import binaries, gpus, interpreter, linking
from pentathlon.support import layout, processes
from pentathlon.support.console import printable
from pentathlon.support.errors import EXIT_FINE, EXIT_WRONG_RESULT, BadInputError

_OPERATIONS = {
    "sort": sort.OPERATION,
    "stencil": stencil.OPERATION,
    "resolve": resolve.OPERATION,
    "extract": extract.OPERATION,
    "fetch": fetch.OPERATION,
    "visibility": visibility.OPERATION,
}

_FILES = (
    "Inputs are .npy, .npz, .mat, .csv, .tsv, .txt, .dat, .map or .3dmap files, or PNG, PGM, TIFF "
    "or JPEG images; a map may be the .yaml of ROS. FILE:NAME picks a variable, or a column of "
    "a text file. Outputs are .npy, .mat or .csv files, or .png, .pgm or .tif images."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add a subcommand for each operation."""
    parser.epilog = _FILES
    subparsers = parser.add_subparsers(dest="operation", metavar="OPERATION", required=True)
    for name, operation in _OPERATIONS.items():
        subparser = subparsers.add_parser(
            name, help=operation.summary, epilog=_FILES, allow_abbrev=False
        )
        options.accept_negative_values(subparser)
        operation.add_arguments(subparser)
        options.add_output(subparser, "--out", "the result", required=True)
        choice = subparser.add_mutually_exclusive_group()
        choice.add_argument("--variant", metavar="NAME", help="the variant to run (default: auto)")
        choice.add_argument(
            "--race", action="store_true", help="check, time and rank every variant on this data"
        )
        sources.add_option(subparser)
        option_types.add_timeout(subparser, "a kernel of --with")
        binaries.add_build_options(subparser)


def _provide_tifffile(args: argparse.Namespace) -> None:
    """Only a command that names a TIFF needs it."""
    paths = (value.path if isinstance(value, Source) else value for value in vars(args).values())
    if any(isinstance(path, Path) and path.suffix.lower() in (".tif", ".tiff") for path in paths):
        modules = (*interpreter.SOLVE_MODULES, "tifffile")
        interpreter.move_to(interpreter.provide(modules, may_install=args.build_dir is None))


def _library_of(args: argparse.Namespace) -> Path:
    """Built first, unless the command is told not to."""
    build: Path | None = args.build_dir
    if build is None:
        is_installed = layout.installed_binaries() and not args.preset
        build = binaries.binary_folder(args, [] if is_installed else ["library"]).parent
    # As for the other commands, the build's bin/ may stand for the build.
    build = build.resolve().parent if build.resolve().name == "bin" else build.resolve()
    if not (path := build / layout.LIBRARY).is_file():
        raise BadInputError(f"{build} has no {layout.LIBRARY}")
    return path


def run(args: argparse.Namespace) -> int:
    """Read the inputs before anything is built, solve, and write the outputs."""
    operation = _OPERATIONS[args.operation]
    if args.kernels and not args.race:
        raise BadInputError("--with goes with --race, which checks the kernel on this data")
    _provide_tifffile(args)
    files = sources.checked(args.kernels or ())
    # A race binds OpenMP's threads as `run` does, unless the user has a say in it.
    binding = processes.thread_binding() if args.race else {}
    with inputs.warnings_shown_on_success():
        with (
            runner.errors_naming_files(args),
            overwrites.guarding_against(options.outputs_of(args)),
        ):
            job = operation.prepare(args)
        path = _library_of(args)
        target = f"race_{operation.problem}"
        with runner.environment(binding | gpus.environment()), runner.errors_naming_files(args):
            variant = runner.Runner(path, args)
            for file in files:
                name = args.operation if getattr(args, "steps", None) is None else "iterate"
                sources.refuse_taken_name(file, name, ["floor", *variant.variants_of(name)])
                is_compiled = not sources.is_python(file)
                variant.kernels[file.stem] = (
                    linking.link(file, path.parent, [target]) / target if is_compiled else file
                )
            outcome = job(variant)
    writing.write_all(outcome.writers)
    print(f"Result: {outcome.summary}")
    print(f"Wrote {printable(' and '.join(map(str, outcome.writers)))}, by {variant.credit}")
    return EXIT_WRONG_RESULT if variant.some_variant_was_wrong else EXIT_FINE
