"""Labels, counts and links as files spell them, and safe steps into JSON of unknown shape."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from chtrumor_core.readers.repair import storable
from chtrumor_core.readers.report import FileLog
from chtrumor_core.records.posts import (
    BLUESKY,
    DISCORD,
    MASTODON,
    META,
    PICTURE,
    REDDIT,
    TELEGRAM,
    TIKTOK,
    WHATSAPP,
    YOUTUBE,
    Question,
    Stance,
    Veracity,
    X,
)

Record = Mapping[str, Any]
Label = bool | Stance | Veracity

_SPELLINGS: dict[Question, dict[Label | None, str]] = {
    Question.CHECK_WORTHY: {
        True: "1 true t yes y x ✓ ✔ checkworthy worthy cw ja oui si sí sim wahr vrai verdadero",
        False: "0 false f no n notcheckworthy noncheckworthy uncheckworthy notworthy unworthy ncw nein non "
        "não falsch faux falso",
    },
    Question.STANCE: {
        Stance.SUPPORT: "support supports supporting supported agree agreed agrees s",
        Stance.DENY: "deny denies denying denied denial disagree disagreed disagrees refute refutes d",
        Stance.QUERY: "query queries querying question questioning appealformoreinformation q",
        Stance.COMMENT: "comment comments commenting c",
    },
    Question.VERACITY: {
        Veracity.TRUE: "true t 1 yes real wahr vrai verdadero",
        Veracity.FALSE: "false f 0 no fake falsch faux falso",
        Veracity.UNVERIFIED: "unverified u unproven unconfirmed unverifiable",
        None: "nonrumor nonrumour",
    },
}
LABELS: dict[Question, dict[str, Label | None]] = {
    question: {word: label for label, words in spellings.items() for word in words.split()}
    for question, spellings in _SPELLINGS.items()
}
LABELS |= dict.fromkeys((Question.MAKES_CLAIM, Question.HARMFUL), LABELS[Question.CHECK_WORTHY])
_EXPECTED = {
    Question.STANCE: "support, deny, query or comment",
    Question.VERACITY: "true, false or unverified",
}
_LABEL_NOISE = re.compile(r"(?<=^[01])([.,]0+)?(e[+-]?0+)?$|(?<=[a-z])[\s_-]+|[.!\ufe0f]$")
_COUNT = re.compile(r"(\d{1,3}(?:[,. '’\xa0\u202f]\d{3})+|\d+)([.,]\d+)? ?([kKmM])?", re.ASCII)
_LARGEST_COUNT = 2**31 - 1  # an SQL integer
_PLATFORMS = {"x": X, "twitter": X, "bluesky": BLUESKY, "reddit": REDDIT}
_MASTODON_SERVER = re.compile(rf"{MASTODON}https?://[\w.:-]{{1,200}}", re.ASCII)
_WEB_LINK = re.compile(r"https?://[^\s<>\"]+", re.IGNORECASE)


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    """A header without its case, its punctuation or a remark in brackets."""
    return re.sub(
        r"[\W_]",
        "",
        re.sub(r"(?<=\w)\s*[(\[][^()\[\]]*[)\]]\s*$", "", unicodedata.normalize("NFKC", header[:200])),
    ).casefold()


def label_word(value: object) -> str:
    """A label's spelling as `LABELS` lists it."""
    return _LABEL_NOISE.sub("", unicodedata.normalize("NFKC", str(value)).strip().lower())


def read_label(question: Question, cell: str | None, log: FileLog) -> Any:
    """A label of the question's type, or None. An unknown spelling costs only the label."""
    if cell is None:
        return None
    labels = LABELS[question]
    word = cell if cell in labels else label_word(cell)
    if word not in labels:
        log.note(f"{question} labels other than {_EXPECTED.get(question, 'yes or no')} were left out", cell)
    return labels.get(word)


def platform_named(value: object, *, is_own: bool = False) -> str:
    """The namespace of the platform that a `platform` column names, or "" if it names none.

    The ids of chats and videos are composed by our readers, so only our own exports can name those.
    """
    name = (string(value) or "").lower()
    is_composed = is_own and name in (TELEGRAM, DISCORD, YOUTUBE, TIKTOK, META, WHATSAPP, PICTURE)
    return name if is_composed or _MASTODON_SERVER.fullmatch(name) else _PLATFORMS.get(name, "")


def parse_count(value: object) -> int | None:
    if value is None:
        return None
    if isinstance(value, str) and len(value) < 10 and value.isdecimal():
        return int(value)
    if isinstance(value, int):
        return int(value) if 0 <= value <= _LARGEST_COUNT else None
    if not isinstance(value, str | float) or len(text := str(value).strip()) > 20:
        return None
    if not (count := _COUNT.fullmatch(text)):
        return None
    number = float(re.sub(r"\D", "", count[1]) + (count[2] or "").replace(",", "."))
    return parse_count(round(number * {"": 1, "k": 10**3, "m": 10**6}[(count[3] or "").lower()]))


def web_link(value: object) -> str | None:
    link = string(value) if value else None
    return link if link and _WEB_LINK.fullmatch(link) else None


def web_links(values: Iterable[object]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(web_link, values))))


def string(value: object) -> str | None:
    """A short field's value, or None if it is blank or not text."""
    return storable(value).strip() or None if isinstance(value, str) else None


def dig(record: object, *paths: str) -> Any:
    """The value at the first of these dotted paths that has one."""
    for path in paths:
        value = record
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None and value != "":
            return value
    return None


def records(value: object) -> list[Record]:
    """The objects in what should be a list of them, or one alone."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]
