"""Bytes to text, in whichever encoding a file was saved."""

import chardet

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1256", "cp932", "cp949", "gb18030"),
)


def detect(content: bytes) -> chardet.DetectionDict:
    """Its "encoding" is None for a file that is not text."""
    return chardet.detect(content, max_bytes=len(content) or 1, include_encodings=_ENCODINGS)


def decoded(content: bytes) -> str:
    return content.decode(detect(content)["encoding"] or "utf-8", "replace")
