"""Renders screenshots in Chromium, and measures reading their text and telling their copies.

python benchmarks/pictures.py [--part dev]

The texts are the sample's invented posts. Settings were chosen on the dev part, and not on the test part.
"""

import argparse
import html
import io
import random
import re
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from chtrumor_core.paths import SAMPLE
from chtrumor_core.readers import read_posts
from chtrumor_core.readers.pictures import likeness
from chtrumor_core.readers.pictures.ocr import read_text
from chtrumor_core.readers.pictures.opening import open_picture

THEMES = {"light": ("#fff", "#e7f8d8", "#111", "#667"), "dark": ("#0b141a", "#1f2c34", "#e9edef", "#8696a0")}
# Width and height in points, and pixels to a point: three phones and a computer.
SCREENS = ((360, 640, 1), (360, 640, 2), (360, 640, 3), (1920, 1080, 1))
FONTS = ("Liberation Sans", "DejaVu Sans", "Liberation Serif", "Noto Sans")
LAYOUTS = (
    '<div style="background:{card};border-radius:9px;padding:8px;margin-right:40px;font-size:15px">'
    '<b>{name}</b><br>{text}<div style="color:{faint};font-size:11px;text-align:right">{clock}</div></div>',
    '<b>{name}</b><p style="font-size:17px">{text}</p><small style="color:{faint}">{clock}</small>',
    '<small style="color:{faint}">{name}</small><h2 style="font-size:21px">{text}</h2><small>{clock}</small>',
)
# A copy's scale, format and quality.
COPIES = ((1, "JPEG", 50), (0.75, "JPEG", 70), (0.5, "JPEG", 70), (0.5, "WEBP", 60), (1.3, "PNG", 100))


@dataclass(frozen=True)
class Screenshot:
    theme: str
    width: int
    text: str
    content: bytes
    forgery: bytes  # the same, with one digit or letter changed


def screenshots(part: str, each: int) -> Iterator[Screenshot]:
    texts = sorted({re.sub(r"https?://\S+|[^ -ſ‘’“”–]", "", post.text) for post in read_posts(SAMPLE)})
    texts = [" ".join(text.split()) for text in texts if len(text) > 80][part == "dev" :: 2]
    chance = random.Random(part)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for width, height, scale in SCREENS:
            page = browser.new_page(viewport={"width": width, "height": height}, device_scale_factor=scale)
            for theme, number in ((theme, number) for theme in THEMES for number in range(each)):
                text, clock = chance.choice(texts), f"{chance.randrange(24)}:{chance.randrange(60):02}"
                look = theme, LAYOUTS[number % len(LAYOUTS)], chance.choice(FONTS), clock
                content, forgery = (render(page, one, *look) for one in (text, forged(text)))
                yield Screenshot(theme, width * scale, f"Harbour News {text} {clock}", content, forgery)


def render(page: Page, text: str, theme: str, layout: str, font: str, clock: str) -> bytes:
    ground, card, ink, faint = THEMES[theme]
    body = layout.format(card=card, faint=faint, name="Harbour News", text=html.escape(text), clock=clock)
    page.set_content(
        f"<body style=\"background:{ground};color:{ink};font-family:'{font}';max-width:600px\">{body}"
    )
    return page.screenshot(type="jpeg", quality=85)


def forged(text: str) -> str:
    changed = re.sub(r"\d", lambda digit: str((int(digit[0]) + 5) % 10), text, count=1)
    return changed if changed != text else text.replace("e", "a", 1)


def copy_of(image: Image.Image, scale: float, format: str, quality: int) -> Image.Image:
    out = io.BytesIO()
    image.resize((round(image.width * scale), round(image.height * scale))).save(out, format, quality=quality)
    return open_picture("copy", out.getvalue()).image


def is_repeat(new: Image.Image, stored: Image.Image) -> bool:
    is_near = likeness.candidates(likeness.thumbnail(new), likeness.thumbnail(stored))
    return bool(is_near) and likeness.are_copies(new, stored)


def edit_distance(one: str, other: str) -> int:
    row = list(range(len(other) + 1))
    for place, letter in enumerate(one, 1):
        above, row = row, [place]
        for at, theirs in enumerate(other):
            row.append(min(above[at] + (letter != theirs), above[at + 1] + 1, row[at] + 1))
    return row[-1]


def error_rate(counts: list[tuple[int, int]]) -> str:
    """With a 95% interval from resampling the pictures."""
    table = np.array(counts)
    sums = table[np.random.default_rng(0).integers(len(table), size=(2000, len(table)))].sum(axis=1)
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5])
    return f"{table[:, 0].sum() / table[:, 1].sum():.2%} ({low:.2%} to {high:.2%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    parser.add_argument("--each", type=int, default=10, help="screenshots for each theme and width")
    arguments = parser.parse_args()
    shots = list(screenshots(arguments.part, arguments.each))
    read_text(open_picture("first", shots[0].content).image)
    errors, seconds, found, confused = defaultdict(list), defaultdict(list), [], []
    for shot in shots:
        started = time.process_time()
        picture = open_picture("screenshot", shot.content)
        text, stored = (
            " ".join(read_text(picture.image).text.split()),
            Image.open(io.BytesIO(picture.as_webp())),
        )
        for group in (f"{shot.theme}, {shot.width} px", "all"):
            seconds[group].append(time.process_time() - started)
            errors[group].append((edit_distance(text, shot.text), len(shot.text)))
        forgery = open_picture("forgery", shot.forgery).image
        found += [is_repeat(copy_of(picture.image, *way), stored) for way in COPIES]
        confused += [is_repeat(copy_of(forgery, *way), stored) for way in COPIES]
    for group in sorted(errors):
        speed = len(seconds[group]) / sum(seconds[group])
        print(f"{group}: {error_rate(errors[group])} of characters wrong, {speed:.1f} pictures a CPU second")
    print(f"Copies found: {sum(found)} of {len(found)}. Forgeries taken for copies: {sum(confused)}.")


if __name__ == "__main__":
    main()
