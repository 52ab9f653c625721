"""Reads a map as ROS's map server does: a YAML file that names an image."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from pentathlon_cli.data import overwrites, reading
from pentathlon_cli.data.arrays import Array, Content, ContentError, require_room
from pentathlon_cli.data.image_reading import opened_image

_MOST_BYTES = 2**16
_UNKNOWN_GREY = 205
_TRUTHS = {"0": False, "false": False, "no": False, "1": True, "true": True, "yes": True}


@dataclass(frozen=True)
class RosMap:
    """Its array is X×Y bool, and true where the map is free."""

    content: Content
    voxel_size: float
    #: The centre of the first voxel.
    origin: tuple[float, float, float]


class _Settings:
    """The file's keys. Values stay text, since YAML 1.1 takes 5e-2 for a word and 010 for 8."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as stream:
            data = stream.read(_MOST_BYTES + 1)
        if len(data) > _MOST_BYTES:
            raise ContentError(f"has over {_MOST_BYTES} bytes, and so is no map's YAML file")
        try:
            root = yaml.compose(data, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = f"line {error.problem_mark.line + 1} " if error.problem_mark else ""
            raise ContentError(f"{line}is not valid YAML: {error.problem}") from None
        self._nodes: dict[str, Any] = {}
        for key, node in root.value if isinstance(root, yaml.MappingNode) else ():
            if isinstance(key.value, str) and self._nodes.setdefault(key.value, node) is not node:
                raise ContentError(f"line {key.start_mark.line + 1} gives {key.value} again")

    def _node(self, key: str) -> Any:
        if key not in self._nodes:
            raise ContentError(
                f"has no {key}; a ROS map gives image, resolution, origin and free_thresh"
            )
        return self._nodes[key]

    def text(self, key: str, default: str | None = None) -> str:
        if default is not None and key not in self._nodes:
            return default
        if not isinstance(value := self._node(key).value, str) or not value:
            raise ContentError(f"{key} must be one value")
        return value

    def number(self, key: str) -> float:
        return _finite(key, self.text(key))

    def origin(self) -> list[float]:
        node = self._node("origin")
        parts = [part.value for part in node.value] if isinstance(node, yaml.SequenceNode) else []
        if len(parts) != 3 or not all(isinstance(part, str) for part in parts):
            raise ContentError("origin must be a list of three numbers: [x, y, yaw]")
        return [_finite(f"origin's {name}", parts[k]) for k, name in enumerate(("x", "y", "yaw"))]


def _finite(name: str, text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise ContentError(f"{name} must be a finite number with a decimal point, not {text!r}")


def _levels(image: Any) -> tuple[Array, int, Array | bool]:
    """Each pixel's brightness, that of white, and whether it is opaque. Colours are averaged."""
    require_room((image.height, image.width, 3), np.uint32)
    if image.mode == "F":
        raise ContentError("has float samples, and a map's image needs whole numbers")
    if image.mode.startswith("I"):
        levels = np.asarray(image).clip(0, 2**16 - 1)
        return levels, 2**16 - 1, levels != image.info.get("transparency", -1)
    if image.mode == "L" and "transparency" not in image.info:
        return np.asarray(image), 255, True
    pixels = np.asarray(image.convert("RGBA"))
    return pixels[..., :3].sum(axis=2, dtype=np.uint16), 3 * 255, pixels[..., 3] == 255


def _read_image(path: Path, negate: bool, free_thresh: float) -> Content:
    with opened_image(path, "BMP") as image:
        levels, white, is_opaque = _levels(image)
    share = np.arange(white + 1) / white
    is_free = (share if negate else 1 - share) <= free_thresh
    free = is_free[levels] & is_opaque
    unknown = _UNKNOWN_GREY * white // 255
    doubts = []
    if is_free[unknown] and (count := np.count_nonzero(free & (levels == unknown))):
        doubts.append(
            f"free_thresh {free_thresh:g} makes the {count} pixels of grey {_UNKNOWN_GREY} free, "
            'which usually means "unknown"; 0.196 blocks them'
        )
    return Content(free[::-1].T, warnings=tuple(doubts), left_out="the map's image")


def read_map(path: Path) -> RosMap:
    """Occupied, unknown and transparent pixels are blocked."""
    with reading.faults_named(reading.Source(path)):
        settings = _Settings(path)
        image = path.parent / settings.text("image")
        voxel_size, free_thresh = settings.number("resolution"), settings.number("free_thresh")
        x, y, yaw = settings.origin()
        mode, negate = settings.text("mode", "trinary"), settings.text("negate", "0")
        if mode.lower() == "raw":
            raise ContentError("the mode raw has no thresholds; save the map as trinary or scale")
        if mode.lower() not in ("trinary", "scale"):
            raise ContentError(f"mode must be trinary or scale, not {mode!r}")
        if yaw != 0:
            raise ContentError(f"origin has the yaw {yaw:g}, and a map must not be turned")
        if voxel_size <= 0:
            raise ContentError(f"resolution must be above 0, not {voxel_size:g}")
        if not 0 <= free_thresh <= 1:
            raise ContentError(f"free_thresh must be from 0 to 1, not {free_thresh:g}")
        if negate.lower() not in _TRUTHS:
            raise ContentError(f"negate must be 0 or 1, not {negate!r}")
        if not image.is_file():
            raise ContentError(f"its image {image} is not there; the name counts from this file")
    with reading.faults_named(reading.Source(image)):
        content = _read_image(image, _TRUTHS[negate.lower()], free_thresh)
    overwrites.refuse_loss(image, content)
    return RosMap(content, voxel_size, (x + voxel_size / 2, y + voxel_size / 2, 0.0))
