"""Counts and dates, worded the same on pages, in the terminal and in exports."""

from datetime import date


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"
