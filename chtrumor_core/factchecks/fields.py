"""Builds a fact-check from a record's raw values. It needs only the claim, and omits a bad date or link."""

import re
from collections.abc import Mapping
from datetime import date

from chtrumor_core.readers.errors import RecordError
from chtrumor_core.readers.ids import MISSING, parse_id
from chtrumor_core.readers.repair import repaired
from chtrumor_core.readers.report import FileLog
from chtrumor_core.readers.times import AmbiguousDateError, parse_time
from chtrumor_core.readers.values import web_link
from chtrumor_core.records.evidence import site_of
from chtrumor_core.records.fact_checks import FactCheck
from chtrumor_core.records.languages import LANGUAGE_CODES

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_BARE_ADDRESS = re.compile(r"(?:[\w-]+\.)+[a-z]{2,}/\S*")


def build_fact_check(values: Mapping[str, object], log: FileLog, day_first: bool | None = None) -> FactCheck:
    """Builds a fact-check from `values`, which are keyed by its fields. Its id defaults to its link."""
    claim = words(values.get("claim"))
    if not claim or not any(map(str.isalnum, claim)):
        raise RecordError("it states no claim")
    url = _link(words(values.get("url")), log)
    return FactCheck(
        id=words(parse_id(values.get("id"))) or url or "",
        claim=claim,
        title=words(values.get("title")),
        publisher=words(values.get("publisher")) or site_of(url) or None,
        rating=words(values.get("rating")),
        url=url,
        published=_day(words(values.get("published")), log, day_first),
        language=_language(words(values.get("language"))),
        invented=str(values.get("invented")).lower() in ("true", "1"),
    )


def words(value: object) -> str | None:
    """Returns a value's text on one line. JSON-LD may wrap the text in a list or an object."""
    if isinstance(value, list):
        value = next(iter(value), None)
    if isinstance(value, dict):
        value = value.get("@value") or value.get("name")
    if not isinstance(value, str | int | float):
        return None
    text = " ".join(repaired(str(value))[0].split())
    return None if text.lower() in MISSING else text


def _link(text: str | None, log: FileLog) -> str | None:
    url = web_link(f"https://{text}" if text and _BARE_ADDRESS.fullmatch(text) else text)
    if text and not url:
        log.note("links that are not http(s) addresses were left out", text)
    return url


def _language(name: str | None) -> str | None:
    """Returns the language's code, since some tables give its name."""
    return name and LANGUAGE_CODES.get(name.lower(), name)


def _day(text: str | None, log: FileLog, day_first: bool | None) -> date | None:
    if text is None:
        return None
    try:
        # The publisher's own day, which may not be the day in UTC.
        iso = _ISO_DAY.match(text)
        return date.fromisoformat(iso[0]) if iso else parse_time(text, day_first).date()
    except AmbiguousDateError:
        log.note("dates that could be day or month first were left out; write them like 2020-03-31", text)
    except ValueError:
        log.note("dates that can't be read were left out", text)
    return None
