"""A time, written the same on every page."""

from datetime import datetime

from chtrumor_core.phrasing import day


def minute(when: datetime) -> str:
    return f"{day(when)}, {when:%H:%M}"
