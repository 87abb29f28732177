"""Finds phone numbers in running text, and tells them from amounts and dates."""

import re

_YEAR = r"(?:19|20)\d\d"
_DATE = rf"\d\d[ ./\-](?:\d\d[ ./\-])?{_YEAR}(?!\d)|\d\d[./\-]\d\d[./\-]\d\d(?![./\-]?\d)"
_HOURS = r"0\d[0-5]\d-[0-2]\d[0-5]\d(?![ .\-]?\d)"
_NOT_IN_A_DATE = rf"(?<!\b\d[:/\-])(?<!\b\d\d[:/\-])(?<!\b{_YEAR}[/\-])"
_NO_RANGE = rf"(?<!{_YEAR}-{_YEAR})(?<!00-\d\d00)(?<!00-\d\d\d00)"  # of years, or of round numbers
_FORMS = (
    r"\+(?!\d\.\d\b)\d[\d ().\-]{7,16}\d",  # +44 7700 900123
    r"0\d(?:[ .]\d\d){4}",  # 06 39 98 12 34
    # 07700 900123, (020) 7946 0958, 0171/3920045. A pair of digits at the end is taken as the next word.
    rf"{_NOT_IN_A_DATE}(?!{_DATE}|{_HOURS})\(?0\d{{1,4}}\)?[ ./\-]?(?=(?:[ .\-]?\d){{6}})"
    r"\d{2,8}(?:[ .\-]\d\d(?=[ .\-]\d\d\b)[ .\-]\d\d|(?:[ .\-]\d{3,6}){0,2})",
    r"\d{1,3}(?P<gap>[ .])\d{3}(?:(?P=gap)\d{3})+(?!\d)",  # 612 345 678
    rf"(?!{_YEAR} )\(?\d{{3,5}}\)?[ .\-]?\d{{3}}[ .\-]\d{{3,4}}",  # (613) 555-0100
    rf"(?:\(\d{{2,3}}\) ?|\d\d )\d{{4,5}}-\d{{4}}{_NO_RANGE}",  # (11) 91234-5678
    rf"[6-9]\d{{4}}[ \-]\d{{5}}(?<!000){_NO_RANGE}",  # 98765 43210
    r"\d{3}(?: \d\d){3}",  # 612 34 56 78
    r"\d{10}",
    rf"(?P<local>\d{{3,5}}[ \-]?\d{{4}}){_NO_RANGE}(?![ .\-]\d)",  # 555-0100
)
# A match may also be an amount. `is_phone` decides.
MAYBE_A_PHONE = rf"(?P<phone>(?<!\w)(?<!\d[.,])(?:{'|'.join(_FORMS)})(?!\w))"

_MAY_BE_AN_AMOUNT = re.compile(r"[1-9]\d{9}|[1-9]\d{0,2}(?:[ .]\d{3})+")
_ABOUT_PHONES = re.compile(
    r"\b(?:call|ring|dial|text|sms|tel|(?:tele)?phone|mobile|cell|hotline|helpline|whatsapp|contact|reach me"
    r"|(?:my|his|her|their|our|this) number|llam\w+|tel[eé]fono)\b|[📞☎📱]",
    re.IGNORECASE,
)
# A number without an area code counts only straight after a word about phones.
_BEFORE_A_LOCAL_NUMBER = re.compile(
    rf"(?:{_ABOUT_PHONES.pattern})(?:\W+(?:me|us|on|at|is|al))*\W*$", re.IGNORECASE
)
_CHARACTERS_BEFORE = 40


def without_phones(text: str) -> str:
    return re.sub(MAYBE_A_PHONE, lambda number: "[phone]" if is_phone(number) else number[0], text)


def is_phone(number: re.Match[str]) -> bool:
    if number["local"]:
        start = max(0, number.start() - _CHARACTERS_BEFORE)
        is_introduced = _BEFORE_A_LOCAL_NUMBER.search(number.string, start, number.start())
        return bool(is_introduced) and not number[0].endswith("000")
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
