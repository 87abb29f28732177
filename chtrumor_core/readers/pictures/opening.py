"""PNG, JPEG and WebP files to pictures of a bounded size."""

import hashlib
import io
import re
import warnings
from dataclasses import dataclass

from PIL import Image, ImageOps

from chtrumor_core.errors import InputError
from chtrumor_core.readers import limits

_MAGIC = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|RIFF....WEBP", re.DOTALL)
_FORMATS = ("PNG", "JPEG", "WEBP")
# A kept picture is shrunk to these, which leave the text of a long scrolling screenshot legible.
_KEPT_PIXELS, _KEPT_SIDE = 5_000_000, 16_000
_KEPT_QUALITY = 90


@dataclass(frozen=True, slots=True)
class Picture:
    id: str  # a hash of the file
    image: Image.Image  # upright, and in RGB

    def as_webp(self) -> bytes:
        """Without the file's metadata, which can hold the sender's location."""
        out = io.BytesIO()
        self.image.save(out, "WEBP", quality=_KEPT_QUALITY, method=2, exif=b"", xmp=b"")
        return out.getvalue()


def is_picture(head: bytes) -> bool:
    return bool(_MAGIC.match(head))


def check_size(name: str, size: int) -> None:
    if size > limits.PICTURE_BYTES:
        raise InputError(
            f"{name} is past the limit of {limits.PICTURE_BYTES // limits.MEBIBYTE} MB for a picture. "
            "Save a smaller copy."
        )


def open_picture(name: str, content: bytes) -> Picture:
    """Raises InputError for a damaged picture, and for one past a limit before any pixel is decoded."""
    check_size(name, len(content))
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(content), formats=_FORMATS) as file,
        ):
            if file.width * file.height > limits.PICTURE_PIXELS:
                raise Image.DecompressionBombError
            scale = min((_KEPT_PIXELS / (file.width * file.height)) ** 0.5, _KEPT_SIDE / max(file.size))
            image = _opaque(ImageOps.exif_transpose(file))
    except Image.DecompressionBombError:
        raise InputError(
            f"{name} is past the limit of {limits.PICTURE_PIXELS // 10**6} million pixels. Shrink it."
        ) from None
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise InputError(
            f"{name} is damaged, or is not a PNG, JPEG or WebP picture. Save it again as one of those."
        ) from error
    image.thumbnail((max(1, round(image.width * scale)), max(1, round(image.height * scale))))
    return Picture(hashlib.sha256(content).hexdigest()[:32], image)


def _opaque(image: Image.Image) -> Image.Image:
    """Transparent parts become grey, on which both black and white text can be read."""
    if image.mode.startswith("I"):  # 16 bits of grey
        image = image.point(lambda value: value / 256)
    if not image.has_transparency_data:
        return image.convert("RGB")
    return Image.alpha_composite(Image.new("RGBA", image.size, "darkgrey"), image.convert("RGBA")).convert(
        "RGB"
    )
