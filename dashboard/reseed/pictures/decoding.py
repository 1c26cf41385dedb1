"""Open an image that may come from a stranger."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
from PIL import Image

from reseed._util.arrays import Floats

MOST_PIXELS = 80_000_000  # the Projector's largest sprite, 8,192 pixels square, has 67 million
MOST_BYTES = 200_000_000
# Pillow knows many more, and hands some of them to other programs.
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff")
MISSING, DAMAGED = "missing", "damaged or in an unknown format"
OVERSIZED = f"over the limit of {MOST_PIXELS // 10**6} million pixels or {MOST_BYTES // 10**6} MB"
_BACKDROP = "#c8c8c8"  # behind what is transparent, so that black and white ink both show in either theme
_filters = threading.Lock()


class Unreadable(Exception):
    """Its text is the cause, in words that can follow a count."""


def names_picture(name: object) -> bool:
    return isinstance(name, str) and name.strip().lower().endswith(SUFFIXES)


@contextmanager
def opened(stream: IO[bytes]) -> Iterator[Image.Image]:
    """Only the header is read here. Whatever goes wrong in decoding the rest is `Unreadable` too."""
    try:
        with _filters, warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(stream, formats=FORMATS)
        if image.width * image.height > MOST_PIXELS:
            raise Unreadable(OVERSIZED)
        yield image
    except Unreadable:
        raise
    except (Image.DecompressionBombError, MemoryError) as error:
        raise Unreadable(OVERSIZED) from error
    except Exception as error:  # each format's decoder has its own
        raise Unreadable(DAMAGED) from error


def plain(image: Image.Image) -> Image.Image:
    """In 8-bit grey or colour. Deeper greys, as from a microscope, are stretched over their usual range."""
    if image.mode.startswith(("I", "F")):
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        low, high = _usual_range(values)
        return Image.fromarray(((values.clip(low, high) - low) * (255 / (high - low or 1))).astype(np.uint8))
    if image.has_transparency_data:
        backdrop, ink = Image.new("RGB", image.size, _BACKDROP), image.convert("RGBA")
        backdrop.paste(ink, mask=ink)
        return backdrop
    return image.convert("L" if image.mode in ("1", "L") else "RGB")


def _usual_range(values: Floats) -> tuple[float, float]:
    """Without the few outermost pixels, since one hot pixel would leave all the others black."""
    some = np.sort(values.ravel()[:: 1 + values.size // 1_000_000])
    spare = 1 + len(some) // 1_000 if len(some) >= 64 else 0
    low, high = some[spare], some[-1 - spare]
    # Where all the rest is flat, those few are the picture.
    return (float(low), float(high)) if low < high else (float(values.min()), float(values.max()))
