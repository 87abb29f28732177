"""WhatsApp's text export, from Android or iOS and in any locale, to records.

The published parsers each know a few locales and hold the whole chat in memory, so the lines are split here.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from itertools import pairwise

from chtrumor_core.readers import limits
from chtrumor_core.readers.formats.chats import UNNAMED
from chtrumor_core.readers.formats.declaration import DELETED, MEDIA, NOTICES
from chtrumor_core.readers.repair import storable
from chtrumor_core.readers.report import FileLog
from chtrumor_core.readers.tables.rows import AMBIGUOUS_DATES, UNREADABLE_TIMES, ContentIds
from chtrumor_core.readers.values import Record
from chtrumor_core.records.phone_numbers import masked, with_masked_mentions

_MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u2066\u2067\u2068\u2069\ufeff"  # of writing direction
_WITHOUT_MARKS = dict.fromkeys(map(ord, _MARKS))
_SYSTEM = "\u200e"  # iOS puts this before every word of its own
_DATE = rf"(?P<date>\d{{1,4}}(?:[{_MARKS}]?[./\-年月] ?\d{{1,4}}){{1,2}})"
_CLOCK = r"(?P<clock>\d\d?(?:[:.]| ?h ?)\d\d(?:[:.]\d\d)?)"
_WORDS = r"[^\d\[\]\n]"
_DASH = "[ \xa0][-–][ \xa0]"
_STAMPS = [
    re.compile(rf"[{_MARKS}]*{pattern}")
    for pattern in (
        rf"{_DATE}(?P<before>{_WORDS}{{1,20}}){_CLOCK}(?P<after>{_WORDS}{{0,20}}?){_DASH}",  # Android
        rf"\[[{_MARKS}]*{_DATE}(?P<before>{_WORDS}{{1,20}}){_CLOCK}(?P<after>{_WORDS}{{0,20}})\] ",  # iOS
        rf"{_DATE}(?P<before>,? ){_CLOCK}(?<=:\d\d:\d\d)(?P<after>\s?[AP]M|): ",  # iOS before 2018
        rf"\[(?P<before>{_WORDS}{{0,8}}){_CLOCK}(?P<after>{_WORDS}{{0,12}}),? {_DATE}\] ",  # a copy
        rf"{_CLOCK}(?P<before>)(?P<after>\s?[APap][Mm]|), {_DATE} - ",  # Android in Vietnamese
    )
]
# The words for the parts of the day. Those for noon and night cover hours on both sides of 12.
_MORNING = (
    "am vorm morgens fm öö πμ ص صباحًا qn sa pg pagi madrugada mañana manhã לפנהצ "
    "上午 凌晨 清晨 早上 午前 오전 सुबह पूर्वाह्न"
)
_AFTERNOON = (
    "pm nachm mittags abends em ös μμ م مساءً ch ptg petang siang sore tarde mediodía אחהצ "
    "中午 下午 傍晚 晚上 午後 오후 दोपहर शाम अपराह्न"
)
_NIGHT = "nachts noche noite malam रात"
_HALVES = {
    word: half
    for half, words in (("am", _MORNING), ("pm", _AFTERNOON), ("night", _NIGHT))
    for word in words.split()
}
_DOCUMENTS = "pdf|docx?|xlsx?|pptx?|txt|zip|vcf"
_FILE_KINDS = (
    f"{_DOCUMENTS}|od[tsp]|epub|rtf|csv|json|html?|rar|apk|jpe?g|png|webp|gif|heic"
    "|mp[34]|3gp|mov|mkv|webm|opus|ogg|m4a|aac|amr|wav"
)
_FILE = rf"(?:\d{{8}}-|[A-Z]{{3}}-\d{{8}}-WA)[^<>:\n]+\.\w{{2,5}}|[^<>:\n]+\.(?i:{_FILE_KINDS})"
_ATTACHED = re.compile(rf"<[^<>:]{{1,30}}: ?(?P<ios>{_FILE})>$|^(?P<android>{_FILE}) \([^\d()]{{4,30}}\)$")
# People write in angle brackets too. In Latin or Cyrillic, a stand-in names media or says "omitted".
_STAND_IN = re.compile(
    r"<(?!.*(?i:\b(?:the|this|is|are)\b))"
    r"(?=.*(?i:m[eéèií]d[iíy](?!c)|мед[иі][аяйј]|\bom(?:it|is|es)|ficheiro|phương tiện)|[^A-Za-zА-я]+$)"
    r"[^<>\d:/=!?]{4,50}>|(image|video|audio|sticker|GIF|document|Contact card|video note) omitted"
)
_EDITED = re.compile(
    r"\s*<[^<>]{0,30}(edit|modifi|bearbeitet|bewerkt|düzenle|измен|تعديل|נערכה|编辑|編輯)[^<>]{0,30}>$", re.I
)
_DOCUMENT_NAME = re.compile(rf"[^\n/]+\.({_DOCUMENTS})( •[^\n]*)?", re.I)
_FORWARDED = re.compile(r"\u200e?\[Forwarded( many times)?\]\s*|\u200eForwarded( many times)?\s+")
_DELETED = re.compile(
    r"(this message was|you) deleted( this message)?( (by|as) admin.*)?"
    r"|se eliminó este mensaje|eliminaste este mensaje"
    r"|este mensaje fue eliminado|(es[st]a )?mensagem (foi )?apagada|você apagou es[st]a mensagem"
    r"|ce message a été supprimé|vous avez supprimé ce message|diese nachricht wurde gelöscht"
    r"|du hast diese nachricht gelöscht|questo messaggio è stato eliminato|hai eliminato questo messaggio"
    r"|dit bericht is verwijderd|(je hebt|u hebt) dit bericht verwijderd|bu mesaj silindi|bu mesajı sildiniz"
    r"|(данное |это )?сообщение удалено|вы удалили (данное|это) сообщение|pesan ini (telah )?dihapus"
    r"|anda (telah )?menghapus pesan ini|ta wiadomość została usunięta"
    r"|تم حذف هذه الرسالة|لقد حذفت هذه الرسالة"
    r"|(यह|इस) मैसेज (को )?(डिलीट कर|मिटा) दिया गया( है)?|הודעה זו נמחקה|此消息已删除|這則訊息已刪除"
)
_ANDROID_NOTICE = re.compile(
    r"null|missed (group )?(voice|video) call|waiting for this message.*|live location shared"
    r"|\w+ ?: https://maps\.google\.com/\?q=\S+"
    r"|(video)?llamada( de voz)? perdida|chamada de (voz|vídeo) perdida"
    r"|appel (vocal|vidéo) manqué|verpasster (sprach|video)anruf|aguardando (esta )?mensagem.*"
)
_SENDER = re.compile(r"([^\n]{1,70}?)\s?(?::(?:[ \xa0]|$|(?=\n))|： ?)")
_BUDDHIST_YEARS = 543
_FIRST_LINES = 8

Lines = Callable[[], Iterable[str]]


def stamp_pattern(head: str) -> re.Pattern[str] | None:
    """How this chat's messages start, or None if it is no chat."""
    lines = [line for line in head.splitlines()[:500] if line.strip()]
    for place, line in enumerate(lines[:_FIRST_LINES]):
        for pattern in (pattern for pattern in _STAMPS if pattern.match(line)):
            bodies = [one[found.end() :] for one in lines if (found := pattern.match(one))]
            # A list of posts may quote a message or two, but a chat has few lines above its first.
            if any(_sender(body)[0] for body in bodies) and len(bodies) > 2 * place:
                return pattern
    return None


def without_stamps(text: str) -> str:
    """Messages that are copied together each start with their time and sender."""
    if not (pattern := stamp_pattern(text)):
        return text
    return "\n".join(
        _sender(line[found.end() :])[1] if (found := pattern.match(line)) else line
        for line in text.splitlines()
    )


def whatsapp_records(
    lines: Lines, pattern: re.Pattern[str], day_first: bool | None, log: FileLog
) -> Iterator[Record]:
    """`lines` is called twice, since only the whole chat shows how its dates are written."""
    clock, ids = _Clock(filter(None, map(pattern.match, lines())), day_first, log), ContentIds(None)
    for log.line, stamp, body in _messages(lines(), pattern, log):  # noqa: B020
        sender, text = _sender(body)
        record = (
            _content(text, is_ios="[" in stamp[0] or stamp[0].endswith(": "))
            if sender
            else {"left_out": NOTICES}
        )
        if sender and (record.get("text") or record.get("attachment")):
            # The id must not depend on how the date is read, nor give away a phone number.
            written = f"{masked(sender)} {stamp['date']} {stamp['clock']}"
            record |= {
                "id": ids.new(record["text"], written, None),
                "author": sender,
                "created_at": clock.time(stamp),
            }
        yield record


def _messages(
    lines: Iterable[str], pattern: re.Pattern[str], log: FileLog
) -> Iterator[tuple[int, re.Match[str], str]]:
    """A message runs until the next time stamp."""
    start, stamp, parts, length = 0, None, [], 0
    for number, line in enumerate(lines, 1):
        if found := pattern.match(line):
            if stamp:
                yield start, stamp, "\n".join(parts)
            start, stamp, parts, length = number, found, [line[found.end() :].rstrip("\r\n")], 0
        elif not stamp and line.strip():
            log.leave_out("lines above the first message")
        elif length <= 4 * limits.TEXT_CHARACTERS:  # enough to have it rejected
            parts.append(line.rstrip("\r\n"))
            length += len(line)
    if stamp:
        yield start, stamp, "\n".join(parts)


def _sender(body: str) -> tuple[str | None, str]:
    """Android's notices have no sender, but may quote a group's name that holds a colon."""
    found = _SENDER.match(body)
    if not found or len(re.findall('["“”„«»]', found[1])) not in (0, 2):
        return None, body
    return storable(found[1].translate(_WITHOUT_MARKS).removeprefix("~").strip()), body[found.end() :]


def _content(body: str, *, is_ios: bool) -> dict[str, str]:
    record = {}
    if forwarded := _FORWARDED.match(body):
        body, record["forwarded_from"] = body[forwarded.end() :], UNNAMED
    body = body.rstrip()
    if body.endswith(">"):
        body = _EDITED.sub("", body).rstrip(f" {_SYSTEM}")
    text = body.translate(_WITHOUT_MARKS).strip() if not body.isascii() else body.strip()
    first, _, rest = text.partition("\n")
    brief = text.lower().rstrip(".。") if len(text) < 100 else ""
    if attached := _ATTACHED.search(text[-300:] if is_ios else first[:300]):
        record["attachment"] = attached["ios"] or attached["android"]
        text = text.removesuffix(attached[0]) if attached["ios"] else rest
    elif _DELETED.fullmatch(brief):
        return {"left_out": DELETED}
    elif _STAND_IN.fullmatch(first) and not first.isupper():
        record["attachment"], text = "", rest
    elif rest and re.fullmatch(r"\w+ ?:", first):
        pass  # a poll, which iOS marks as it does a notice
    elif is_ios and body.startswith(_SYSTEM):
        return {"left_out": MEDIA if len(text.split()) == 2 else NOTICES}
    elif is_ios and _SYSTEM in body and re.fullmatch(r"\w+( \w+){1,2}", body.rpartition(_SYSTEM)[2]):
        record["attachment"], text = "", body.rpartition(_SYSTEM)[0].translate(_WITHOUT_MARKS)  # a caption
    elif _ANDROID_NOTICE.fullmatch(brief):
        return {"left_out": NOTICES}
    if "attachment" in record:
        record["has_media"] = "yes"
        text = "" if _DOCUMENT_NAME.fullmatch(text.strip()) else text
    return record | {"text": storable(with_masked_mentions(text.strip()))}


class _Clock:
    """Reads a chat's time stamps. They have no zone, and are taken as UTC."""

    def __init__(self, stamps: Iterable[re.Match[str]], day_first: bool | None, log: FileLog) -> None:
        self._log = log
        dates: dict[str, None] = {}
        words = set()
        for stamp in stamps:
            dates[stamp["date"]] = None
            words.add(stamp["before"] + stamp["after"])
        self._day_first = _shown_order(list(dates)) if day_first is None else day_first
        # A word that never changes is like "at". Several unknown ones name parts of the day.
        self._knows_hours = len({word.strip() for word in words if not _half_of_day(word)} - {"", ","}) < 2

    def time(self, stamp: re.Match[str]) -> str:
        readings = _days(stamp["date"])
        days = set(readings.values()) if self._day_first is None else {readings.get(self._day_first)}
        hour, minute, second = (*map(int, re.findall(r"\d+", stamp["clock"])), 0)[:3]
        if (half := _half_of_day(stamp["before"] + stamp["after"])) and hour <= 12:
            hour = hour % 12 + 12 * (half == "pm" or (half == "night" and 6 <= hour < 12))
        if len(days) > 1:
            self._log.note(AMBIGUOUS_DATES, stamp["date"])
        elif (day := next(iter(days), None)) and self._knows_hours and hour < 24 and max(minute, second) < 60:
            return f"{day}T{hour:02}:{minute:02}:{second:02}"
        else:
            self._log.note(UNREADABLE_TIMES, stamp[0])
        return ""


@lru_cache(maxsize=64)
def _half_of_day(words: str) -> str | None:
    bare = re.sub(r"(?<=\b\w)\.\s?|[.\"״]", "", words.translate(_WITHOUT_MARKS).lower())
    return next((_HALVES[word] for word in re.split(r"[\s,،日]+", bare) if word in _HALVES), None)


@lru_cache(maxsize=64)
def _days(date: str) -> dict[bool, str]:
    """The days that a date can mean, by whether it is read with the day first."""
    numbers = re.findall(r"\d+", date)
    if len(numbers) < 3:
        return {}
    a, b, c = map(int, numbers)
    orders = (
        {True: (a, b, c), False: (a, b, c)} if len(numbers[0]) == 4 else {True: (c, b, a), False: (c, a, b)}
    )
    days = {}
    for day_first, (year, month, day) in orders.items():
        year += 2000 * (year < 50) + 2500 * (50 <= year < 100)
        year -= _BUDDHIST_YEARS * (year > 2500)
        try:
            if year >= 2009:
                days[day_first] = datetime(year, month, day, tzinfo=UTC).date().isoformat()
        except ValueError:
            continue
    return days


def _shown_order(dates: list[str]) -> bool | None:
    """The order in which more of the dates exist, or else the only one in which time runs forward."""
    readings = {order: [day for date in dates if (day := _days(date).get(order))] for order in (True, False)}
    if len(readings[True]) != len(readings[False]):
        return len(readings[True]) > len(readings[False])
    if all("." in date for date in dates):
        return True
    forward = [order for order, days in readings.items() if all(a <= b for a, b in pairwise(days))]
    return forward[0] if len(forward) == 1 else None
