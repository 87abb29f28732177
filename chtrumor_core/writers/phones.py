"""Finds phone numbers in running text, and tells them from amounts and dates."""

import re

_DATE = r"\d\d[ ./\-]\d\d[ ./\-](?:19|20)\d\d(?!\d)"
_FORMS = (
    r"\+\d[\d ().\-]{7,16}\d",  # +44 7700 900123
    rf"(?<!\d[:/\-])(?!{_DATE})\(?0\d(?:\)?[ ./\-]?\d){{7,12}}",  # 07700 900123, 06 39 98 12 34
    r"\d{1,3}(?P<gap>[ .])\d{3}(?:(?P=gap)\d{3})+(?!\d)",  # 612 345 678
    r"\(?\d{3,5}\)?[ .\-]?\d{3}[ .\-]\d{3,4}",  # (613) 555-0100
    r"(?:\(\d{2,3}\) ?|\d\d )\d{4,5}-\d{4}(?<!(?:19|20)\d\d-(?:19|20)\d\d)",  # (11) 91234-5678
    r"[6-9]\d{4}[ \-]\d{5}(?<!000)",  # 98765 43210
    r"\d{3}(?: \d\d){3}",  # 612 34 56 78
    r"\d{10}",
    r"(?P<local>\d{3,5}[ \-]?\d{4})",  # 555-0100
)
# A match may also be an amount. `is_phone` decides.
MAYBE_A_PHONE = rf"(?P<phone>(?<!\w)(?<!\d[.,])(?:{'|'.join(_FORMS)})(?!\w))"

_MAY_BE_AN_AMOUNT = re.compile(r"[1-9]\d{9}|[1-9]\d{0,2}(?:[ .]\d{3})+")
_ABOUT_PHONES = re.compile(
    r"\b(?:call|ring|dial|text|sms|tel|(?:tele)?phone|mobile|cell|hotline|helpline|whatsapp|contact|reach me"
    r"|(?:my|his|her|their|our|this) number|llam\w+|tel[eé]fono)\b|[📞☎📱]",
    re.IGNORECASE,
)
# A number without an area code counts only if a word about phones ends this many characters before it.
_NEAR = 12


def without_phones(text: str) -> str:
    return re.sub(MAYBE_A_PHONE, lambda number: "[phone]" if is_phone(number) else number[0], text)


def is_phone(number: re.Match[str]) -> bool:
    if number["local"]:
        words = _ABOUT_PHONES.finditer(number.string, 0, number.start())
        return not number[0].endswith("000") and any(number.start() - one.end() <= _NEAR for one in words)
    return not _is_amount(number)


def _is_amount(number: re.Match[str]) -> bool:
    """Ten digits, or digits in groups of three, may be an amount or a phone number."""
    if not _MAY_BE_AN_AMOUNT.fullmatch(number[0]):
        return False
    before, after = number.string[: number.start()], number.string[number.end() :]
    if before.rstrip().endswith(("$", "€", "£", "₹")) or number[0].endswith("0000"):
        return True
    has_unit = re.match(r" ?[$€£₹]| [^\W\d]{3}", after)
    is_unlike_a_phone = number[0].endswith("000") or (number["gap"] and len(number[0]) != len("123 456 789"))
    return bool(has_unit or is_unlike_a_phone) and not _ABOUT_PHONES.search(number.string)
