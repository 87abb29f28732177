"""Which of a stream's labelled posts have changed since some moment."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, exists, select, union_all

from chtrumor_core.records.posts import Question
from chtrumor_core.store.annotation.annotations import latest_number
from chtrumor_core.store.engine.statements import unindexed
from chtrumor_core.store.posts.streams import is_shown_in, latest_position
from chtrumor_core.store.predictions.predictions import latest_score_number
from chtrumor_core.store.queue.tables import sources
from chtrumor_core.store.tables import annotations, memberships, posts, scores


class Marks(NamedTuple):
    score: int
    annotation: int
    position: int

    def is_behind(self, other: "Marks") -> bool:
        """Returns whether any counter has gone back, as it does after a deletion or a restore."""
        return any(own < theirs for own, theirs in zip(self, other, strict=True))


def marks_now(connection: Connection) -> Marks:
    return Marks(latest_score_number(connection), latest_number(connection), latest_position(connection))


def labelled_since(connection: Connection, stream_id: int, then: Marks) -> list[str]:
    """Returns the posts with a check-worthiness label that were scored, labelled or added since `then`."""
    changed = union_all(
        select(scores.c.post_id).where(scores.c.number > then.score),
        select(annotations.c.post_id).where(annotations.c.number > then.annotation),
        select(memberships.c.post_id).where(memberships.c.position > then.position),
        select(sources.c.post_id).where(sources.c.position > then.position),
    )
    label = annotations.alias()
    is_labelled = exists().where(label.c.post_id == posts.c.id, label.c.question == Question.CHECK_WORTHY)
    query = select(posts.c.id).where(posts.c.id.in_(changed), is_labelled, is_shown_in(stream_id))
    return list(connection.scalars(query))


def positions_of(connection: Connection, stream_id: int, post_ids: Sequence[str]) -> dict[str, int]:
    query = select(memberships.c.post_id, memberships.c.position).where(
        memberships.c.post_id.in_(post_ids), unindexed(memberships.c.stream_id) == stream_id
    )
    return {row.post_id: row.position for row in connection.execute(query)}
