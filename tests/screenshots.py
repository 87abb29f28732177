"""Small pictures of text."""

import io

from PIL import Image, ImageDraw, ImageFont

LINES = ("The clinic says that 40% of its", "swabs were positive on Monday.")
SAID = " ".join(LINES)


def screenshot(lines=LINES, *, scale=1.0, format="PNG", ink="black", ground="white", mode="RGB", **saving):
    image = Image.new(mode, (480, 40 + 36 * len(lines)), ground)
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((16, 16 + 36 * number), line, ink, ImageFont.load_default(28))
    out = io.BytesIO()
    image.resize((round(image.width * scale), round(image.height * scale))).save(out, format, **saving)
    return out.getvalue()
