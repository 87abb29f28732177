"""A stream's labelled posts, and which of them a ranker has still to score."""

from sqlalchemy import ColumnElement, Connection, and_, func, select

from chtrumor_core.records.posts import Question
from chtrumor_core.store.annotation.annotations import applies_in
from chtrumor_core.store.posts.streams import is_shown_in
from chtrumor_core.store.predictions.predictions import scored_by
from chtrumor_core.store.tables import annotations, posts, scores


def scored_and_labelled(connection: Connection, stream_id: int, model_id: str) -> tuple[int, int]:
    query = select(func.count(scores.c.number), func.count()).outerjoin_from(
        posts, scores, _finally_scored_by(model_id)
    )
    scored, labelled = connection.execute(query.where(_is_labelled_in(stream_id))).one()
    return scored, labelled


def unscored_ids(connection: Connection, stream_id: int, model_id: str) -> list[str]:
    query = (
        select(posts.c.id).outerjoin(scores, _finally_scored_by(model_id)).where(scores.c.number.is_(None))
    )
    return list(connection.scalars(query.where(_is_labelled_in(stream_id)).order_by(posts.c.number)))


def _finally_scored_by(model_id: str) -> ColumnElement[bool]:
    return and_(scored_by(model_id), ~scores.c.provisional)


def _is_labelled_in(stream_id: int) -> ColumnElement[bool]:
    """Returns a condition that is true of labelled posts, even if the label was taken back."""
    labelled = select(annotations.c.post_id).where(
        annotations.c.question == Question.CHECK_WORTHY, applies_in(stream_id)
    )
    return and_(posts.c.id.in_(labelled), is_shown_in(stream_id))
