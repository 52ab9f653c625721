"""Reads an image as rows × columns, and then channels if it has several."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from pentathlon_cli.data.arrays import Array, Content, ContentError, require_room

_FORMATS = ("PNG", "PPM", "TIFF", "JPEG")
_ORIENTATION_TAG = 0x0112
#: Pillow holds these layouts of samples as int32.
_SAMPLE_TYPES: dict[str, Any] = {
    "I;16S": np.int16,
    "I;16BS": np.int16,
    "I;16NS": np.int16,
    "I;16B": np.uint16,
    "I;32N": np.uint32,
}

# Its guard against huge images knows nothing of the free memory, which `require_room` does.
Image.MAX_IMAGE_PIXELS = None


def _stored_form(image: Any) -> tuple[str, int | None]:
    """Pillow's name for the layout of the file's samples, and a PGM's greatest if it is unusual."""
    decoder, _, _, settings = image.tile[0]
    if isinstance(settings, str):
        return settings, None
    return settings[0], settings[-1] if decoder.startswith("ppm") and image.mode != "1" else None


def _without_palette(image: Any) -> Array:
    if image.mode == "PA" or "transparency" in image.info:
        return np.asarray(image.convert("RGBA"))
    colours = np.asarray(image.convert("RGB"))
    return colours[..., 0] if (colours == colours[..., :1]).all() else colours


def _samples(image: Any, layout: str, greatest: int | None) -> Array:
    if image.mode in ("P", "PA"):
        return _without_palette(image)
    if image.mode in ("CMYK", "YCbCr"):
        return np.asarray(image.convert("RGB"))
    if image.mode == "1":
        return np.asarray(image.convert("L")).astype(bool)
    array = np.asarray(image)
    if greatest is not None:
        # Pillow has stretched the samples to their type's whole range, which loses none.
        dtype = np.uint8 if greatest < 256 else np.uint16
        samples: Array = np.rint(array * (greatest / np.iinfo(dtype).max)).astype(dtype)
        return samples
    return array.astype(_SAMPLE_TYPES.get(layout, array.dtype), copy=False)


def _read(image: Any) -> Content:
    # A camera's JPEG may hold previews after its picture.
    if image.format != "MPO" and (frames := getattr(image, "n_frames", 1)) > 1:
        raise ContentError(f"holds {frames} images; save one of them, or all as one .npy array")
    layout, greatest = _stored_form(image)
    channels = len(image.getbands())
    if channels > 1 and (";16" in layout or (greatest or 0) > 255):
        raise ContentError(
            "has several channels of 16 bits, of which Pillow would read only 8; "
            "save each channel by itself, or all as .npy"
        )
    # Pillow's own copy has up to four bytes a pixel, and the array as many.
    require_room((image.height, image.width, 2), np.uint32)
    notes = []
    if image.mode in ("P", "PA", "CMYK", "YCbCr"):
        notes.append("its palette resolved" if "P" in image.mode else f"{image.mode} as RGB")
    image.load()  # This turns a TIFF.
    if image.format != "TIFF" and image.getexif().get(_ORIENTATION_TAG, 1) != 1:
        image = ImageOps.exif_transpose(image)
        notes.append("turned as its EXIF tag says")
    return Content(_samples(image, layout, greatest), exact_rank=False, notes=tuple(notes))


@contextmanager
def opened_image(path: Path, *other_formats: str) -> Iterator[Any]:
    """The contents decide among the formats, whichever of their extensions the name has."""
    try:
        # Given a name, Pillow maps the file, and then garbles a TIFF that is to be turned.
        with warnings.catch_warnings(action="ignore"), path.open("rb") as stream:
            yield Image.open(stream, formats=(*_FORMATS, *other_formats))
    except UnidentifiedImageError:
        raise ContentError(
            "is no PNG, PGM, TIFF or JPEG image that Pillow can read; a TIFF of doubles, or of "
            "floats in several channels, must be saved as .npy"
        ) from None


def read_image(path: Path) -> Content:
    """Samples keep their values."""
    with opened_image(path) as image:
        return _read(image)
