"""A file's bytes to text."""

import codecs
import io
from functools import partial
from typing import TextIO

from chtrumor_core.errors import InputError
from chtrumor_core.readers import limits
from chtrumor_core.readers.entries import Entry
from chtrumor_core.readers.report import FileLog
from chtrumor_core.text_files import detect


def open_text(entry: Entry, encoding: str) -> TextIO:
    """The text, with its line ends as written."""
    return io.TextIOWrapper(entry.open(), encoding, "replace", newline="")


def find_encoding(entry: Entry, chosen: str | None, log: FileLog) -> str:
    """Raises InputError for a file that is not text."""
    if chosen:
        try:
            b"".decode(chosen), "".encode(chosen)
        except LookupError:
            raise InputError(
                f"There is no encoding called {chosen!r}. Try utf-8, cp1252 or utf-16."
            ) from None
        return "utf-8-sig" if codecs.lookup(chosen).name == "utf-8" else chosen
    with entry.open() as stream:  # the first accent may come late in a large file
        chunks = iter(partial(stream.read, limits.MEBIBYTE), b"")
        data = next((chunk for chunk in chunks if not chunk.isascii()), None) or entry.read(limits.MEBIBYTE)
    found = detect(data)
    if not (encoding := found["encoding"]):
        kind = (found["mime_type"] or "").rpartition("/")[2].replace("octet-stream", "unknown").upper()
        raise InputError(
            f"{entry.name} is a binary file (type: {kind}), not a file of posts. "
            "Save the posts as CSV, xlsx, JSON or plain text, and a picture as PNG, JPEG or WebP."
        )
    if not encoding.lower().startswith(("utf", "ascii")):
        log.warn(f"not UTF-8, so it was read as {encoding}. If letters look wrong, choose with --encoding.")
    return encoding
