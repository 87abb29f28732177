"""Counts the replies that deny a post."""

from collections import defaultdict
from collections.abc import Collection

from chtrumor_core.records.denials import Denials
from chtrumor_core.records.labels import ANSWERS
from chtrumor_core.records.posts import Question, Stance
from chtrumor_core.store import Connection
from chtrumor_core.store.annotation import annotations
from chtrumor_core.store.predictions import denials, predictions


def count_denials(
    connection: Connection, stream_id: int, thread_model_id: str, source_ids: Collection[str] | None = None
) -> dict[str, Denials]:
    """Counts the denials of those posts that have replies. By default it covers the whole stream."""
    read = denials.as_read(connection, stream_id, thread_model_id, source_ids)
    labels = _labelled_stances(connection, stream_id, source_ids)
    # In a thread past the model's limit, only the reading says whether a labelled reply was read.
    cut_short = (one for one in labels.keys() & read.keys() if 0 < read[one].replies_read < read[one].replies)
    readings = predictions.readings_of(connection, thread_model_id, cut_short)
    counts = {}
    for source_id, thread in read.items():
        stances = labels.get(source_id, {})
        known = thread.replies_read or len(stances)
        if reading := readings.get(source_id):
            known = len(stances.keys() | {reply.id for reply in reading.judged_replies})
        denying = len(set(thread.denying) - stances.keys()) + list(stances.values()).count(Stance.DENY)
        counts[source_id] = Denials(denying, known, len(stances), thread.replies, thread.is_read)
    return counts


def _labelled_stances(
    connection: Connection, stream_id: int, source_ids: Collection[str] | None
) -> dict[str, dict[str, str]]:
    """Returns the stance labels by source post, and then by reply."""
    found = denials.stance_labels(connection, stream_id, source_ids)
    by_people = annotations.labels_of(connection, found.by_people, stream_id).on(Question.STANCE)
    current = found.from_files | {reply_id: label.value for reply_id, label in by_people}
    stances: dict[str, dict[str, str]] = defaultdict(dict)
    for reply_id, stance in current.items():
        if stance in ANSWERS[Question.STANCE]:
            stances[found.sources[reply_id]][reply_id] = stance
    return stances
