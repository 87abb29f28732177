"""The scores and readings that `writers/predictions.py` puts beside posts. A faulty one costs only itself."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from chtrumor_core.readers import limits
from chtrumor_core.readers.report import FileLog
from chtrumor_core.readers.values import Record
from chtrumor_core.records.outputs import OUTPUTS
from chtrumor_core.records.posts import Post, Stance, Thread, Veracity
from chtrumor_core.records.predictions import CantJudge, Phrase, ScoredPost, Sentence, ThreadReading
from chtrumor_core.writers.predictions import text_hash

_FAULTS = (LookupError, TypeError, ValueError, AttributeError, OverflowError)


@dataclass(frozen=True, slots=True)
class CarriedScore:
    model_id: str
    scored: ScoredPost


@dataclass(frozen=True, slots=True)
class CarriedReading:
    model_id: str
    thread: Thread
    reading: ThreadReading


OnPrediction = Callable[[CarriedScore | CarriedReading], None]


def score_in(record: Record, post: Post, log: FileLog) -> CarriedScore | None:
    if "text_hash" not in record or "model_id" not in record:
        return None
    if record["text_hash"] != text_hash(post.text):
        log.note("scores of texts that were edited afterwards were left out", post.id)
        return None
    try:
        outputs = {one.name: record[one.name] for one in OUTPUTS if record.get(one.name) is not None}
        _check_chances([record["score"], *outputs.values()])
        _check(type(record["trained_on"]) is bool)
        cant_judge = CantJudge(record["cant_judge"]) if record["cant_judge"] else None
        phrases = tuple(Phrase(one["start"], one["end"], one["contribution"]) for one in record["phrases"])
        edges = [0, *(edge for one in phrases for edge in (one.start, one.end)), len(post.text)]
        _check(edges == sorted(edges) and all(type(edge) is int for edge in edges))
        _check(all(math.isfinite(one.contribution) for one in phrases))
        sentence = Sentence(**record["sentence"]) if record.get("sentence") else None
        _check(
            not sentence
            or (sentence.start >= 0 and post.text[sentence.start : sentence.end] == sentence.text)
        )
        _check(not sentence or sentence.end == sentence.start + len(sentence.text))
        scored = ScoredPost(
            post, record["score"], record["trained_on"], outputs, cant_judge, phrases, sentence
        )
        return CarriedScore(_model_id(record), scored)
    except _FAULTS:
        log.note("damaged scores were left out", post.id)
        return None


def reading_in(record: Record, posts: Sequence[Post], log: FileLog) -> CarriedReading | None:
    thread = Thread(tuple(posts))
    if record["thread_hash"] != thread.fingerprint():
        log.note("readings of threads that were edited afterwards were left out", record.get("id"))
        return None
    try:
        reading = ThreadReading.from_record(record)
        ids = [post.id for post in posts]
        _check(reading.id == ids[0] and type(reading.trained_on) is bool and type(reading.left_out) is int)
        _check(0 <= reading.left_out < len(ids))
        _check([one.id for one in reading.posts] == ids[: len(ids) - reading.left_out])
        _check({one.parent_id for one in reading.posts} <= {None, *ids})
        _check((reading.verdict is None) != (reading.abstention is None))
        _check_distribution(reading.veracity, len(Veracity))
        is_grounded = reading.verdict == reading.likeliest_veracity and len(reading.posts) > 1
        _check(reading.verdict is None or is_grounded)
        _check_distribution({one.id: one.attention for one in reading.posts}, len(reading.posts))
        for one in reading.posts:
            _check_distribution(one.stance, len(Stance))
        return CarriedReading(_model_id(record), thread, reading)
    except _FAULTS:
        log.note("damaged readings were left out", record.get("id"))
        return None


def _model_id(record: Record) -> str:
    model_id = record["model_id"]
    _check(model_id.isascii() and model_id.isprintable() and 0 < len(model_id) <= limits.ID_CHARACTERS)
    return model_id


def _check_distribution(chances: Mapping[Any, float], count: int) -> None:
    _check_chances(chances.values())
    _check(len(chances) == count and math.isclose(sum(chances.values()), 1, abs_tol=0.01))


def _check_chances(values: Iterable[Any]) -> None:
    _check(all(type(value) in (float, int) and 0 <= value <= 1 for value in values))


def _check(is_sound: bool) -> None:
    if not is_sound:
        raise ValueError("not as chtrumor wrote it")
