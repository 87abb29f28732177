"""The numbers and dates in a text, in one form however they were written."""

import re
from collections.abc import Sequence
from decimal import Decimal

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_SPELLED = (
    {word: value for value, word in enumerate(_UNITS.split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
)
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "lakh": 10**5, "million": 10**6, "crore": 10**7}
_SCALES |= {"billion": 10**9, "trillion": 10**12}
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_MEASURES = {"%": "%", "percent": "%", "pct": "%", "cent": "%", "$": "$", "€": "€", "£": "£"}
_QUANTITY_OR_DATE = re.compile(
    r"(?:dozen|hundred|thousand|million|billion|trillion)s|half|twice|doubl(?=e)|tripl(?=e)|<|>"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|(?:jan(?=uary|$)|feb(?=ruary|$)|mar(?=ch|$)|apr(?=il|$)|jun(?=e|$)|jul(?=y|$)|aug(?=ust|$))"
    r"|(?:sep(?=t|$)|oct(?=ober|$)|nov(?=ember|$)|dec(?=ember|$))"
)
_NUMERAL = re.compile(r"-?(?:\d{1,3}(?:,\d{2,3}){0,6},\d{3}|\d{1,20})(?:\.\d{1,20})?")
_VIRUS = re.compile(r"\w*(?:covid|cov|corona|coronavirus)")


def numbers_in(words: Sequence[str]) -> list[str]:
    """Each once, in order: "5 dead, 10 ill" is not "10 dead, 5 ill". `words` are in lower case."""
    found: list[Decimal | str] = []
    last_at = -2
    for at, word in enumerate(words):
        before = found[-1] if last_at == at - 1 else None
        if isinstance(before, Decimal) and (scale := _SCALES.get(word) or _SHORT_SCALES.get(word)):
            found[-1] = before * scale
        elif isinstance(before, Decimal) and word in _SPELLED and words[at - 1] in _TENS.split():
            found[-1] = before + _SPELLED[word]
        elif (value := _value(word)) is not None and not _names_the_virus(words, at):
            found.append(value)
        else:
            continue
        last_at = at
    return list(dict.fromkeys(one if isinstance(one, str) else f"{one.normalize():f}" for one in found))


def _value(word: str) -> Decimal | str | None:
    if _NUMERAL.fullmatch(word):
        return Decimal(word.replace(",", ""))
    if word in _SPELLED or word in _SCALES:
        return Decimal(_SPELLED.get(word, _SCALES.get(word, 0)))
    if word[-1].isdigit():  # a date, a time or a ratio
        return word
    named = _QUANTITY_OR_DATE.match(word)
    return named[0] if named else _MEASURES.get(word)


def _names_the_virus(words: Sequence[str], at: int) -> bool:
    if words[at] not in ("19", "2019", "2"):
        return False
    before, after = words[at - 1] if at else "", "".join(words[at + 1 : at + 2])
    if words[at] == "2":
        return before.endswith("cov")
    return bool(_VIRUS.fullmatch(before)) or after == "ncov"
