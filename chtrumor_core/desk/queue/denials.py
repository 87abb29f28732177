"""How many of a post's replies deny it."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from chtrumor_core.records.labels import ANSWERS
from chtrumor_core.records.posts import Question, Stance
from chtrumor_core.store import Connection
from chtrumor_core.store.annotation import annotations
from chtrumor_core.store.predictions import denials, predictions

# A thread is sorted as if it had this many more replies that deny nothing.
_DOUBTING_REPLIES = 10


@dataclass(frozen=True, slots=True)
class Denials:
    denying: int
    known: int  # replies with a stance: from a label, or else from the model
    labelled: int
    replies: int
    is_read: bool  # whether the model has read the current version of the thread

    @property
    def share(self) -> float | None:
        return self.denying / self.known if self.known else None

    @property
    def weight(self) -> float | None:
        """The share, lowered when there are few replies: 12 of 30 weighs more than 4 of 4."""
        return self.denying / (self.known + _DOUBTING_REPLIES) if self.known else None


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
