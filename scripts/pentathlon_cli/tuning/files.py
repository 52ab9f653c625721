"""A tuning file, as docs/tuning.md defines it. cmake/Tuning.cmake reads it too."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pentathlon_cli.errors import BadInputError
from pentathlon_cli.tuning import space

_FORMAT_VERSION = 1
_MOST_BYTES = 1 << 20


@dataclass(frozen=True)
class Tuning:
    """Changes to a shipped table."""

    device: str
    base: str
    entries: space.Entries

    def to_json(self) -> str:
        """The file's text."""
        fields = asdict(self) | {"entries": dict(sorted(self.entries.items()))}
        return json.dumps({"format_version": _FORMAT_VERSION} | fields, indent=2) + "\n"


def read(path: Path) -> Tuning:
    """Raises BadInputError, which names the first fault."""
    try:
        with path.open("rb") as stream:
            content = stream.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise ValueError("has over 1 MiB, which no tuning file has")
        return _checked(json.loads(content, object_pairs_hook=_without_repeats))
    except OSError as error:
        raise BadInputError(f"{path}: {error.strerror}") from None
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise BadInputError(f"{path}: is not JSON: {error}") from None
    except ValueError as error:
        raise BadInputError(f"{path}: {error}") from None


def _without_repeats(pairs: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for name, value in pairs:
        if name in members:
            raise ValueError(f"has {name!r} twice")
        members[name] = value
    return members


def _checked(document: Any) -> Tuning:
    if not isinstance(document, dict) or "format_version" not in document:
        raise ValueError("is not a tuning file, since it has no format_version")
    if (version := document.pop("format_version")) != _FORMAT_VERSION:
        raise ValueError(
            f"has format version {version!r}, and this release reads {_FORMAT_VERSION}"
        )
    kinds = {"device": (str, "string"), "base": (str, "string"), "entries": (dict, "object")}
    for key, (kind, word) in kinds.items():
        if not isinstance(document.get(key), kind):
            raise ValueError(f"needs {key!r}, as a JSON {word}")
    if strays := [key for key in document if key not in kinds]:
        raise ValueError(f"{strays[0]!r} is no key of a tuning file; an entry goes in 'entries'")
    if (base := document["base"]) not in space.bases():
        raise ValueError(f"the base {base!r} is none of {', '.join(space.bases())}")
    entries = {name: _value(base, name, value) for name, value in document["entries"].items()}
    return Tuning(document["device"], base, entries)


def _value(base: str, name: str, value: Any) -> int:
    groups = {entry: group for group in space.groups_of(base) for entry in group.values}
    if name not in groups:
        hint = "".join(f"; did you mean {near}?" for near in get_close_matches(name, groups, 1))
        raise ValueError(f"{name!r} is no entry of {base} that a tuning may set{hint}")
    values = groups[name].values[name]
    allowed, words = values, ", ".join(map(str, values))
    if name in groups[name].thresholds:
        allowed = range(values[0], values[-1] + 1)
        words = f"a whole number from {values[0]} to {values[-1]}"
    is_whole = type(value) is int or (type(value) is float and value.is_integer())
    if not is_whole or int(value) not in allowed:
        raise ValueError(f"{name} is {json.dumps(value)[:40]}; it takes {words}")
    return int(value)
