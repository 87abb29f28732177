"""Times as files spell them, to UTC. A time without a zone is taken as UTC."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache

_MONTHS = {
    name: f"{n:02}" for n, name in enumerate(re.findall("...", "JanFebMarAprMayJunJulAugSepOctNovDec"), 1)
}
_CLASSIC = re.compile(r"\w{3} (\w{3}) (\d\d) (\d\d:\d\d:\d\d) ([+-]\d{4}) (\d{4})")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?", re.ASCII)
_NUMERIC_DATE = re.compile(r"(?<![\d:./-])(\d{1,2})([./-]) ?(\d{1,2})\2 ?(?:\d{4}|\d\d)(?!\d)", re.ASCII)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_ZONE_HOURS = {
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11},
    **{"WET": 0, "WEST": 1, "WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "MSK": 3, "PKT": 5, "WIB": 7, "ICT": 7},
    **{"HKT": 8, "SGT": 8, "PHT": 8, "AWST": 8, "KST": 9, "NZST": 12, "NZDT": 13, "BRT": -3, "ART": -3},
    **{"COT": -5, "AKST": -9, "AKDT": -8, "HST": -10},
}


class AmbiguousDateError(ValueError):
    """The day and the month could be either way round."""


def has_numeric_date(text: str) -> bool:
    """Whether the day and the month are numbers that come before the year."""
    return not text[:4].isdigit() and bool(_NUMERIC_DATE.search(text))


def shows_day_first(text: str) -> bool | None:
    """The order of day and month, if this date can only be read one way."""
    if not (date := _NUMERIC_DATE.search(text)):
        return None
    if int(date[1]) > 12 or int(date[3]) > 12:
        return int(date[1]) > 12
    return True if date[2] == "." else None


def parse_time(value: object, day_first: bool | None = None) -> datetime:
    """Raises ValueError for what is not a time."""
    try:
        parsed = value if isinstance(value, datetime) else _parse(str(value).strip(), day_first)
        return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    except (ArithmeticError, OSError) as error:
        raise ValueError(str(error)) from error


def time_or_none(value: object) -> datetime | None:
    try:
        return parse_time(value) if value else None
    except ValueError:
        return None


def _parse(text: str, day_first: bool | None) -> datetime:
    if _NUMBER.fullmatch(text) and not (len(text) in (8, 14) and text.startswith("20")):
        return _from_number(float(text.replace(",", ".")))
    if (classic := _CLASSIC.fullmatch(text)) and classic[1] in _MONTHS:
        text = f"{classic[5]}-{_MONTHS[classic[1]]}-{classic[2]}T{classic[3]}{classic[4]}"
    try:
        if not (text.isdigit() and len(text) == 14):
            return datetime.fromisoformat(text.removesuffix(" UTC"))
    except ValueError:
        pass
    return _from_words(text, day_first)


def _from_number(number: float) -> datetime:
    if 30_000 < number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 10**3, 10**6, 10**9):
        if 5e8 < number / per_second < 5e9:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError("not a time")


@lru_cache(maxsize=4096)
def _from_words(text: str, day_first: bool | None) -> datetime:
    from dateutil import parser

    if len(text) > 80:
        raise ValueError("not a time")
    date = _NUMERIC_DATE.search(text)
    if date and day_first is None:
        day_first = shows_day_first(text)
        if day_first is None and int(date[1]) != int(date[3]):
            raise AmbiguousDateError(text)
    # dateutil reads "GMT+1" the POSIX way, as an hour behind.
    text = re.sub(r"\s*(?:GMT|UTC)(?=[+-]\d)", " ", re.sub(r"·|\(.*\)$", " ", text))
    absent = datetime(4, 1, 1)  # noqa: DTZ001 (a default with a zone would lend it to the result)
    parsed = parser.parse(text, default=absent, dayfirst=bool(date and day_first), tzinfos=_zone_offset)
    if parsed.year < 1970:
        raise ValueError("no year")
    return parsed


def _zone_offset(name: str | None, offset: int | None) -> int:
    if offset is None and name and name not in _ZONE_HOURS:
        raise ValueError("unknown time zone")
    return offset if offset is not None else _ZONE_HOURS.get(name or "", 0) * 3600
