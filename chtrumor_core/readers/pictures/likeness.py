"""Whether two pictures are one, resized or recompressed.

A perceptual hash can't tell: screenshots of one app share their layout, and a forgery changes one digit. So
thumbnails only find candidates, which are then compared at every place.
"""

import numpy as np
from PIL import Image, ImageChops, ImageFilter

THUMBNAIL_SIDE = 16
_CANDIDATES = 5
_MOST_THUMBNAIL_DIFFERENCE = 4.0  # the mean, in grey levels from 0 to 255
_MOST_SHAPE_DIFFERENCE = 0.02
_COMPARED_PIXELS = 2_500_000
_BLUR = 1.0
# On the benchmark's dev part, copies reach 13 and the smallest forgeries start at 17. A copy that is missed
# is read anew, and is then grouped by its text.
_MOST_LOCAL_DIFFERENCE = 15


def thumbnail(image: Image.Image) -> bytes:
    return image.convert("L").resize((THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.BOX).tobytes()


def candidates(wanted: bytes, thumbnails: bytes | bytearray) -> list[int]:
    """The places of the nearest thumbnails among those that are given end to end."""
    rows = np.frombuffer(thumbnails, np.uint8).reshape(-1, THUMBNAIL_SIDE**2)
    distances = np.abs(rows.astype(np.int16) - np.frombuffer(wanted, np.uint8)).mean(axis=1)
    nearest = np.argsort(distances, kind="stable")[:_CANDIDATES]
    return [int(place) for place in nearest if distances[place] <= _MOST_THUMBNAIL_DIFFERENCE]


def are_copies(one: Image.Image, other: Image.Image) -> bool:
    is_same_shape = abs(one.width * other.height / (one.height * other.width) - 1) <= _MOST_SHAPE_DIFFERENCE
    return is_same_shape and local_difference(one, other) <= _MOST_LOCAL_DIFFERENCE


def local_difference(one: Image.Image, other: Image.Image) -> int:
    """The largest difference at any place, at the smaller one's size and with compression noise blurred."""
    width, height = min(one.size, other.size)
    scale = min(1.0, (_COMPARED_PIXELS / (width * height)) ** 0.5)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    first, second = (
        image.convert("L").resize(size, Image.Resampling.LANCZOS).filter(ImageFilter.GaussianBlur(_BLUR))
        for image in (one, other)
    )
    return int(np.asarray(ImageChops.difference(first, second)).max())
