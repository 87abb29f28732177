"""The words of a case study."""

from collections.abc import Sequence
from dataclasses import dataclass

from chtrumor_core.phrasing import LEADING_HANDLES, counted, day
from chtrumor_core.records.cases import Snapshot
from chtrumor_core.records.posts import Post, Stance, Veracity
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.records.studies import Outcome, effect_points
from chtrumor_core.writers.case_study.rows import Row
from chtrumor_core.writers.case_study.timeline import Stretch

STANCE_NOUNS = {
    Stance.SUPPORT: ("in support", "in support"),
    Stance.DENY: ("denial", "denials"),
    Stance.QUERY: ("question", "questions"),
    Stance.COMMENT: ("comment", "comments"),
}
STANCES = {
    Stance.SUPPORT: "✓ supports",
    Stance.DENY: "✕ denies",
    Stance.QUERY: "? questions",
    Stance.COMMENT: "comments",
}
VERACITIES = tuple(Veracity)
_UNITS = ((86_400 * 2, 86_400, "days"), (3600 * 2, 3600, "hours"), (60, 60, "min"))


@dataclass(frozen=True, slots=True)
class Effect:
    change: str  # what the reply adds to the likeliest veracity's probability
    verdict: str | None  # without the reply, where that is another


def per_cent(share: float) -> str:
    return f"{share:.0%}"


def verdict(given: Veracity | None) -> str:
    return f"Leans {given}" if given else "No verdict"


def effect(reading: ThreadReading, without: Outcome) -> Effect:
    points = round(effect_points(reading, without), 1)
    change = f"{points:+.1f} points".replace("-", "−") if points else "no change"
    return Effect(change, verdict(without.verdict).lower() if without.verdict != reading.verdict else None)


def addressed(text: str) -> tuple[str, str]:
    """The handles that open a reply, and what it says."""
    rest = LEADING_HANDLES.sub("", text)
    return text[: len(text) - len(rest)], rest


def place(row: Row) -> str:
    return f"Reply {row.number:,}" if row.number else "Source post"


def when(post: Post, source: Post, *, exact: bool) -> str:
    """A reply's time is counted from the source. An exact time would help to find a masked post."""
    if post.created_at is None:
        return ""
    if post is source or source.created_at is None or post.created_at < source.created_at:
        return day(post.created_at) + f", {post.created_at:%H:%M} UTC" * exact
    seconds = (post.created_at - source.created_at).total_seconds()
    spans = (f"{seconds // size:,.0f} {unit} later" for least, size, unit in _UNITS if seconds >= least)
    return next(spans, "within a minute")


def stance_counts(reading: ThreadReading) -> str:
    stances = [reply.likeliest_stance for reply in reading.judged_replies]
    return ", ".join(counted(stances.count(stance), *nouns) for stance, nouns in STANCE_NOUNS.items())


def history(stretches: Sequence[Stretch]) -> str:
    """The chart in words."""
    last = stretches[-1]
    if len(stretches) == 1:
        return f"{verdict(last.verdict)} throughout."
    others = dict.fromkeys(one.verdict for one in stretches if one.verdict and one.verdict != last.verdict)
    earlier = f" Earlier it leaned {', then '.join(others)}." if others else ""
    return f"{verdict(last.verdict)} from about reply {last.first:,} on.{earlier}"


def marks(snapshot: Snapshot) -> list[str]:
    found = []
    if any(post.invented for post in snapshot.thread.posts):
        found.append("Invented: no such posts or accounts exist")
    if snapshot.reading.trained_on:
        found.append("Seen in training: this says little about new threads")
    return found


def method(snapshot: Snapshot, is_masked: bool) -> list[str]:
    reader, reading = snapshot.reader, snapshot.reading
    lines = [
        f"Read by chtrumor's thread model “{reader.name}” ({reader.id}), on the encoder {reader.encoder}. "
        f"Saved on {day(snapshot.taken_at)}. The layout follows Figure 6 of Yu et al. (EMNLP 2020).",
        "A stance is a post's attitude to the rumour. Attention adds up to 100% over the thread, and a "
        "high weight doesn't prove that a reply mattered.",
    ]
    if snapshot.study:
        lines[-1] += (
            f" The effect tests that: it is how many percentage points likelier "
            f"“{reading.likeliest_veracity}” is with the reply than without it."
        )
    if snapshot.findings.stances:
        lines[-1] += " An outlined stance is a label, from the desk or the imported file, that differs."
    if unjudged := sum(bool(post.cant_judge) for post in reading.posts):
        lines.append(
            f"Not counted, because the model doesn't know the language: {counted(unjudged, 'post')}."
        )
    if reading.left_out:
        lines.append(
            f"Past the model's limit, and not read: the last {counted(reading.left_out, 'reply', 'replies')}."
        )
    if any(post.deleted for post in snapshot.thread.posts):
        lines.append("A post that was found deleted has lost its text and author here; its numbers remain.")
    if is_masked:
        lines.append(
            "Handles are masked and links removed. A post may still be found by searching for its words."
        )
    return lines
