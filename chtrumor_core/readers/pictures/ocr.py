"""Reads the text in a picture, on this machine, with the models that RapidOCR's package holds."""

import re
import threading
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps, ImageStat

_LEAST_CONFIDENCE = 0.8
# Text is found quickly on a copy of this many pixels, and then read from the picture itself.
_DETECTED_PIXELS = 400_000
_DETECTED_PIXELS_IF_WIDE = 1_200_000  # a computer's screen has smaller text than a phone's
# A taller picture is read in strips, each cut at the emptiest row near its end.
_TALLEST_STRIP = 2.5  # times its width
_LOWEST_LINE = 5  # pixels
_WIDEST_LINE_GAP = 0.7  # in line heights, within a paragraph
_UNSPACED_SCRIPT = re.compile("[\u3000-\u9fff\uff00-\uffef]")
_CLOCK = re.compile(r"\d\d?:\d\d( ?[AaPp][Mm])?\W*")
_LOCK = threading.Lock()


class PictureText(NamedTuple):
    text: str
    unread_lines: int = 0  # found, but blurred or in a script that the model doesn't know


class _Line(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str

    @property
    def height(self) -> float:
        return self.bottom - self.top


def read_text(image: Image.Image) -> PictureText:
    """Lines that were only wrapped are joined, so that sentences come out whole."""
    lines, unread = [], 0
    for top, strip in _strips(image):
        for box, text, confidence in _recognised(strip):
            (left, upper), (right, lower) = box.min(axis=0), box.max(axis=0)
            if confidence >= _LEAST_CONFIDENCE and text.strip():
                lines.append(_Line(left, top + upper, right, top + lower, text.strip()))
            else:
                unread += right - left > 4 * (lower - upper)  # anything shorter is an icon
    return PictureText(_paragraphs(_rows(lines)), int(unread))


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # Given their paths, RapidOCR never tries to download the models.
    models = files("rapidocr") / "models"
    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.text_score": 0.0,
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Det.limit_type": "min",
            "Det.limit_side_len": 32,
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
        }
    )


def _recognised(image: Image.Image) -> Iterator[tuple[np.ndarray, str, float]]:
    """Each line's corners, text and confidence."""
    from rapidocr.utils.process_img import get_rotate_crop_image

    if ImageStat.Stat(image.convert("L")).median[0] < 128:  # the model misses small light text on dark
        image = ImageOps.invert(image)
    detected = _DETECTED_PIXELS_IF_WIDE if image.width > max(image.height, 1100) else _DETECTED_PIXELS
    scale = min(1.5, (detected / (image.width * image.height)) ** 0.5, 2000 / max(image.size))
    small = image.resize((max(32, round(image.width * scale)), max(32, round(image.height * scale))))
    with _LOCK:
        boxes = _engine()(small, use_det=True, use_rec=False).boxes
    pixels = np.ascontiguousarray(np.asarray(image)[:, :, ::-1])
    for found in () if boxes is None else boxes:
        box = (found * np.divide(image.size, small.size)).astype(np.float32)
        if np.ptp(box, axis=0).min() >= _LOWEST_LINE:
            with _LOCK:
                line = _engine()(get_rotate_crop_image(pixels, box.copy()), use_det=False, use_rec=True)
            yield (box, line.txts[0], line.scores[0]) if getattr(line, "txts", None) else (box, "", 0.0)


def _strips(image: Image.Image) -> Iterator[tuple[int, Image.Image]]:
    top, tallest = 0, max(1000, round(image.width * _TALLEST_STRIP))
    while image.height - top > tallest:
        start = top + tallest * 3 // 4
        rows = np.asarray(image.crop((0, start, image.width, top + tallest)).convert("L"), np.int16)
        end = start + int(np.abs(np.diff(rows, axis=1)).sum(axis=1).argmin())
        yield top, image.crop((0, top, image.width, end))
        top = end
    yield top, image.crop((0, top, image.width, image.height))


def _rows(lines: list[_Line]) -> list[_Line]:
    """Joins pieces that stand side by side."""
    rows: list[list[_Line]] = []
    for line in sorted(lines, key=lambda line: line.top + line.bottom):
        if rows and rows[-1][0].top < (line.top + line.bottom) / 2 < rows[-1][0].bottom:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [
        max(row, key=lambda line: len(line.text))._replace(
            left=row[0].left, right=row[-1].right, text=" ".join(line.text for line in row)
        )
        for row in map(sorted, rows)
    ]


def _paragraphs(rows: list[_Line]) -> str:
    text = rows[0].text if rows else ""
    widest = max((row.right - row.left for row in rows), default=0)
    for above, row in pairwise(rows):
        is_close = row.top - above.bottom < _WIDEST_LINE_GAP * min(above.height, row.height)
        is_same_size = 0.65 < row.height / above.height < 1.5
        next_word = (row.right - row.left) * (len(row.text.split()[0]) + 1) / len(row.text)
        was_full = above.right - above.left + next_word > 0.85 * widest
        if (
            is_close
            and is_same_size
            and not _CLOCK.fullmatch(row.text)
            and (was_full or row.text[0].islower())
        ):
            text += "" if _UNSPACED_SCRIPT.match(row.text) else " "
        else:
            text += "\n"
        text += row.text
    return text
