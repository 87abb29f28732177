"""Which column holds which field."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from chtrumor_core.errors import InputError
from chtrumor_core.readers.errors import ColumnsError
from chtrumor_core.readers.ids import MISSING, parse_id, tweet_link
from chtrumor_core.readers.report import FileLog, shortened
from chtrumor_core.readers.values import LABELS, header_key, label_word
from chtrumor_core.records.posts import ASKED, Question
from chtrumor_core.writers.records import POST_COLUMNS

FIELDS = POST_COLUMNS

# Headers without case or punctuation, best first. Those between two bars are equally good.
_HEADERS = {
    "text": "extendedtweetfulltext notetweettext | fulltext rawcontent tweetfulltext"
    " | text tweettext posttext originaltweet tweetcontent statustext"
    " | tweet tweets content body message post posts texte texto testo tekst nachricht"
    " | claim sentence comment caption status",
    "id": "idstr tweetidstr | tweetid statusid postid restid idtweet | id | twitterid messageid sentenceid",
    "created_at": "createdat timestamputc | datetime created createdtime createdutc tweetcreatedat postedat"
    " publishedat tweetcreated | date tweetat tweetdate postdate posted published dateposted datum fecha"
    " | timestamp | time",
    "author": "author authorusername userscreenname screenname fromuser handle authorhandle userusername"
    " accountacct | username | user account authorname autor auteur",
    "parent_id": "parentid inreplytostatusidstr | inreplytostatusid inreplytoid inreplytotweetid totweetid"
    " referencedtweetsrepliedtoid replytostatusid replytoid parenttweetid replytosid"
    " | parent inreplyto replyto",
    "conversation_id": "conversationid conversationidstr | threadid rootid | conversation thread",
    "check_worthy": "checkworthy checkworthiness claimworthiness ischeckworthy checkworthinesslabel"
    " checkworthylabel | worthy worthchecking",
    "stance": "stance stancelabel",
    "veracity": "veracity veracitylabel | verdict",
    "makes_claim": "makesclaim",
    "harmful": "harmful",
    "topic": "topic topicid | event",
    "url": "tweeturl statusurl posturl permalink tweetlink | url | link",
    "language": "language lang",
    "raw_text": "rawtext",
    "quoted_text": "quotedtext quotedstatustext quotedstatusfulltext quotetext",
    "has_media": "hasmedia | media mediaurls mediaurl mediatypes mediatype attachmentsmediakeys"
    " attachmentsmedia photos entitiesmedia",
    "links": "links | urls entitiesurls outlinks urlsexpandedurl expandedurls | entitiesstr",
    "reposts": "reposts retweetcount retweetscount publicmetricsretweetcount repostcount reblogscount"
    " retweets",
    "likes": "likes likecount likescount favoritecount favouritecount publicmetricslikecount favouritescount"
    " | favorites favourites",
    "followers": "followers followerscount userfollowerscount userfollowers authorfollowers"
    " authorpublicmetricsfollowerscount",
    "cut_off": "cutoff truncated",
    "invented": "invented",
    "platform": "platform",
    "forwarded_from": "forwardedfrom",
    # Not fields: what these hold is told from their values.
    "label": "classlabel | label gold goldlabel class",
    "references": "referencedtweets",
}
_RANKED = {
    header: (field, rank)
    for field, spellings in _HEADERS.items()
    for rank, equals in enumerate(spellings.split("|"))
    for header in equals.split()
}
_SURE_TEXT_RANK = 2
# Such as clean_text or TweetBody, but not link_text, error_message or user.text.
_TEXT_NAME = re.compile(r"[^.]*(text|tweets?|content|message|body)|text[ _-]\w+", re.IGNORECASE)
_OTHER_TEXT = re.compile(
    r"link|url|image|img|alt|media|quot|parent|reply_?to|user|author|bio|error|status|context|extra|html|button",
    re.IGNORECASE,
)
_RAW_JSON = re.compile(r"""\s*(\[\s*)?\{\s*["']\w+["']\s*:""")
_NOT_WORDS = re.compile(r"[\d\s.,+eE-]*|https?://\S+")
# Only its name tells which task a CheckThat! 2022 file is for. No field holds the labels of task 1D.
_CHECKTHAT_TASK = re.compile(r"(?<![a-z0-9])1[bcd](?![a-z0-9])|harmful|attentionworthy")
_CHECKTHAT_QUESTIONS = {"1b": Question.MAKES_CLAIM, "1c": Question.HARMFUL, "harmful": Question.HARMFUL}

Rows = Sequence[Sequence[str]]


class Columns(NamedTuple):
    indexes: dict[str, int]  # by field
    text_candidates: list[str]  # exactly one, unless the text column is missing or ambiguous


def known_field(header: str) -> str | None:
    return _RANKED.get(header_key(header), (None,))[0]


def column_values(rows: Rows, index: int) -> list[str]:
    cells = (row[index].strip() for row in rows if index < len(row))
    return [cell for cell in cells if cell.lower() not in MISSING]


def is_words(cell: str) -> bool:
    return not _NOT_WORDS.fullmatch(cell.strip())


def guess_columns(headers: Sequence[str], rows: Rows, chosen: Mapping[str, str], log: FileLog) -> Columns:
    """`rows` are the table's first, and `chosen` overrides any guess."""
    indexes = chosen_columns(chosen, headers, log.name)
    found: dict[str, list[tuple[int, int]]] = {}
    for index, header in enumerate(headers):
        field, rank = _RANKED.get(header_key(header), ("", 0))
        if field and field not in chosen and index not in indexes.values():
            found.setdefault(field, []).append((rank, index))
    texts = [indexes["text"]] if "text" in indexes else []
    if "text" not in chosen:
        texts = _text_columns(headers, rows, sorted(found.get("text", [])))
    shorter_texts = [index for rank, index in sorted(found.pop("text", [])) if rank <= _SURE_TEXT_RANK]
    if len(texts) == 1:
        indexes["text"] = texts[0]
        if "text" not in chosen and known_field(headers[texts[0]]) != "text":
            log.warn(
                f"{shortened(headers[texts[0]])} was read as the text. If it isn't, add --column text=HEADER."
            )
        if len(shorter_texts) > 1:  # a column of whole texts is often filled only where they are long
            indexes["short_text"] = shorter_texts[-1]
    for field, ranked in found.items():
        indexes[field] = min(ranked, key=lambda item: (not column_values(rows, item[1]), item))[1]
    clocks = [index for _, index in found.get("created_at", []) if _is_clock(column_values(rows, index))]
    if clocks and clocks[0] != indexes["created_at"]:
        indexes["time_of_day"] = clocks[0]
    if "id" not in indexes and "id" not in chosen:
        _add_unnamed_id(indexes, headers, rows)
    if "label" in indexes:
        index = indexes.pop("label")
        if not indexes.keys() & set(ASKED) and (question := _question(headers[index], index, rows, log)):
            indexes.update({} if question in chosen else {question.value: index})
    return Columns(indexes, [headers[index] for index in texts])


def no_text_column(name: str, headers: Sequence[str], candidates: Sequence[str]) -> ColumnsError:
    listed = ", ".join(map(shortened, headers[:40])) + (", …" if len(headers) > 40 else "")
    if candidates:
        problem = (
            f"{name} has several columns that could be the text: {', '.join(map(shortened, candidates))}."
        )
    else:
        problem = f"{name} has no column that looks like a post's text. Its columns are: {listed or 'none'}."
    return ColumnsError(f"{problem} Choose one with --column text=HEADER, or name it 'text'.", headers)


def chosen_columns(
    chosen: Mapping[str, str], headers: Sequence[str], name: str, fields: Sequence[str] = FIELDS
) -> dict[str, int]:
    if unknown := [field for field, header in chosen.items() if header and field not in fields]:
        raise InputError(
            f"There is no field called {shortened(unknown[0])}. Choose from: {', '.join(fields)}."
        )
    return {field: _find(header, headers, name) for field, header in chosen.items() if header}


def _find(header: str, headers: Sequence[str], name: str) -> int:
    keys = [header_key(other) for other in headers]
    if header in headers:
        return headers.index(header)
    if header_key(header) in keys:
        return keys.index(header_key(header))
    if header in (numbers := [str(number + 1) for number in range(len(headers))]):
        return numbers.index(header)
    listed = ", ".join(map(shortened, headers[:40]))
    raise ColumnsError(f"{name} has no column {shortened(header)}. Choose from: {listed}.", headers)


def _text_columns(headers: Sequence[str], rows: Rows, ranked: list[tuple[int, int]]) -> list[int]:
    def holds_words(index: int) -> bool:
        return not rows or any(map(is_words, column_values(rows, index)))

    def holds_sentences(index: int) -> bool:
        values = column_values(rows, index)
        return sum(" " in value for value in values) > len(values) / 2

    def holds_json(index: int) -> bool:
        values = column_values(rows, index)
        return len(rows) > 1 and sum(bool(_RAW_JSON.match(value)) for value in values) > len(values) / 2

    ranked = [(rank, index) for rank, index in ranked if rank <= _SURE_TEXT_RANK or holds_words(index)]
    best = [index for rank, index in ranked if rank == ranked[0][0]]
    if not best:
        best = [
            at for at, header in enumerate(headers) if _TEXT_NAME.fullmatch(header) and holds_sentences(at)
        ]
        best = [] if len(best) == 1 and _OTHER_TEXT.search(headers[best[0]]) else best
    best = [index for index in best if not holds_json(index)]
    if len(best) > 1 and rows:
        best = [index for index in best if holds_words(index)] or best
        best = list({tuple(column_values(rows, index)): index for index in reversed(best)}.values())[::-1]
    return best


def _is_clock(values: list[str]) -> bool:
    return bool(values) and all(re.fullmatch(r"\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?", value) for value in values)


def _add_unnamed_id(indexes: dict[str, int], headers: Sequence[str], rows: Rows) -> None:
    """A first column without a header numbers the rows, unless links give better ids."""
    if "url" in indexes and any(map(tweet_link, column_values(rows, indexes["url"]))):
        return
    if headers and not headers[0].strip() and 0 not in indexes.values():
        values = column_values(rows, 0)
        if values and all((parse_id(value) or "").isdigit() for value in values):
            indexes["id"] = 0


def _question(header: str, index: int, rows: Rows, log: FileLog) -> Question | None:
    """What a column called only "label" answers."""
    if header_key(header) == "classlabel":
        if not (task := _CHECKTHAT_TASK.search(log.name.rpartition("/")[2].lower())):
            return Question.CHECK_WORTHY
        question = _CHECKTHAT_QUESTIONS.get(task[0])
        log.warn(
            "its name shows a CheckThat! task other than 1A, so class_label is not check-worthiness and was "
            f"{f'read as {question}' if question else 'not read'}. "
            "To measure against it all the same, add --column check_worthy=class_label."
        )
        return question
    words = [label_word(value) for value in column_values(rows, index)]
    fitting = [
        question for question in ASKED if sum(word in LABELS[question] for word in words) > len(words) * 0.8
    ]
    if len(fitting) == 1:
        return fitting[0]
    if fitting and not {"true", "false", "t", "f"} & set(words):
        log.warn(
            f"{shortened(header)} was read as check-worthiness. If it isn't, add --column check_worthy=."
        )
        return Question.CHECK_WORTHY
    if words:
        log.warn(
            f"{shortened(header)} was not read, as it does not say what it labels. "
            f"Name it with --column check_worthy={header}, stance={header} or veracity={header}."
        )
    return None
