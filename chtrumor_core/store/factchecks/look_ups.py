"""The matcher's work: fact-checks without a vector, and claims without a fresh look-up."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, delete, exists, func, insert, or_, select, update

from chtrumor_core.records.fact_checks import FactCheck
from chtrumor_core.records.posts import DELETED_TEXT, Post
from chtrumor_core.records.triage import SETTLED
from chtrumor_core.store.claims.claim_tables import claims
from chtrumor_core.store.claims.triage_tables import triage_states
from chtrumor_core.store.engine.statements import insert_new, upsert
from chtrumor_core.store.factchecks.archives import CHECK_COLUMNS, check_from
from chtrumor_core.store.factchecks.tables import fact_check_vectors, fact_checks, look_ups, matches
from chtrumor_core.store.posts.posts import POST_COLUMNS, post_from
from chtrumor_core.store.tables import posts, scores

_HAS_NO_VECTOR = ~fact_checks.c.withdrawn & ~exists().where(
    fact_check_vectors.c.fact_check == fact_checks.c.number
)
_IS_OF_A_BLANKED_POST = look_ups.c.vector.is_not(None) & exists().where(
    posts.c.id == look_ups.c.post_id, posts.c.text == DELETED_TEXT
)
_CLAIMS = (
    claims.join(posts, posts.c.id == claims.c.post_id)
    .outerjoin(look_ups, look_ups.c.post_id == posts.c.id)
    .outerjoin(triage_states, triage_states.c.claim_id == claims.c.id)
)


@dataclass(frozen=True, slots=True)
class Embedded:
    number: int
    check: FactCheck
    edition: int
    vector: bytes


@dataclass(frozen=True, slots=True)
class Question:
    """A claim to look up."""

    post: Post
    statement: str | None
    seen: int  # the edition up to which its matches still hold; 0 if none do
    vector: bytes | None


@dataclass(frozen=True, slots=True)
class Found:
    score: float
    likely: bool
    debunks: bool


@dataclass(frozen=True, slots=True)
class Answer:
    question: Question
    vector: bytes
    scores: Mapping[int, Found] | None  # by fact-check; None where the stored ones stand


def without_vectors(connection: Connection, limit: int) -> dict[int, FactCheck]:
    """Returns fact-checks to embed, newest first, so that a search's results don't wait behind a feed."""
    query = select(*CHECK_COLUMNS, fact_checks.c.number).where(_HAS_NO_VECTOR)
    rows = connection.execute(query.order_by(fact_checks.c.number.desc()).limit(limit))
    return {row.number: check_from(row) for row in rows}


def count_without_vectors(connection: Connection) -> int:
    return connection.execute(
        select(func.count()).select_from(fact_checks).where(_HAS_NO_VECTOR)
    ).scalar_one()


def save_vectors(
    connection: Connection, embedder: str, checks: Mapping[int, FactCheck], vectors: Sequence[bytes]
) -> None:
    """Leaves out any that were removed or reworded while the model ran."""
    query = select(*CHECK_COLUMNS, fact_checks.c.number).where(
        fact_checks.c.number.in_(checks), _HAS_NO_VECTOR
    )
    current = {row.number: check_from(row) for row in connection.execute(query)}
    rows = [
        {"fact_check": number, "embedder": embedder, "vector": vector}
        for (number, check), vector in zip(checks.items(), vectors, strict=True)
        if current.get(number) == check
    ]
    insert_new(connection, fact_check_vectors, rows)


def drop_other_vectors(connection: Connection, embedder: str) -> None:
    connection.execute(delete(fact_check_vectors).where(fact_check_vectors.c.embedder != embedder))


def holds_blanked(connection: Connection) -> bool:
    return connection.scalar(select(look_ups.c.post_id).where(_IS_OF_A_BLANKED_POST).limit(1)) is not None


def forget_blanked(connection: Connection) -> None:
    """Deletes the vectors of blanked posts, because a vector reveals much of its text."""
    connection.execute(update(look_ups).where(_IS_OF_A_BLANKED_POST).values(vector=None))


def edition(connection: Connection, invented: bool) -> tuple[int, int]:
    """Returns the newest edition of the real or the invented fact-checks' vectors, and their count."""
    query = select(func.coalesce(func.max(fact_check_vectors.c.edition), 0), func.count())
    query = query.join_from(fact_checks, fact_check_vectors).where(fact_checks.c.invented == invented)
    newest, count = connection.execute(query).one()
    return newest, count


def embedded(connection: Connection, invented: bool) -> list[Embedded]:
    query = select(*CHECK_COLUMNS, fact_checks.c.number, *fact_check_vectors.c["edition", "vector"])
    query = query.join_from(fact_checks, fact_check_vectors).where(fact_checks.c.invented == invented)
    rows = connection.execute(query.order_by(fact_check_vectors.c.edition))
    return [Embedded(row.number, check_from(row), row.edition, row.vector) for row in rows]


def _is_stale(newest: int, matcher: str) -> ColumnElement[bool]:
    return or_(
        look_ups.c.matcher.is_distinct_from(matcher),
        look_ups.c.edition < newest,
        look_ups.c.statement.is_distinct_from(triage_states.c.statement),
    )


def _standing(*columns: Any) -> "Select[*tuple[Any, ...]]":
    return select(*columns).select_from(_CLAIMS).where(claims.c.merged_into.is_(None))


def stale_posts(connection: Connection, invented: bool, newest: int, matcher: str) -> list[str]:
    """Returns the first posts of the open claims that need a new look-up, the highest score first."""
    score = select(func.max(scores.c.score)).where(scores.c.post_id == posts.c.id).scalar_subquery()
    query = _standing(posts.c.id).where(posts.c.invented == invented, _is_stale(newest, matcher))
    query = query.where(triage_states.c.status.is_(None) | triage_states.c.status.not_in(SETTLED))
    return list(connection.scalars(query.order_by(score.desc().nulls_last(), posts.c.number)))


def is_fresh(connection: Connection, post_id: str, newest: int, matcher: str) -> bool:
    stale = _standing(posts.c.id).where(posts.c.id == post_id, _is_stale(newest, matcher))
    return connection.scalar(stale) is None


def want(connection: Connection, post_id: str) -> None:
    insert_new(connection, look_ups, [{"post_id": post_id, "edition": 0}])
    waiting = update(look_ups).where(look_ups.c.post_id == post_id)
    connection.execute(waiting.values(wanted_at=datetime.now(UTC)))


def is_wanted(connection: Connection, post_id: str) -> bool:
    return connection.scalar(select(look_ups.c.wanted_at).where(look_ups.c.post_id == post_id)) is not None


def wanted_posts(connection: Connection, limit: int) -> list[str]:
    wanted = select(look_ups.c.post_id).where(look_ups.c.wanted_at.is_not(None))
    return list(connection.scalars(wanted.order_by(look_ups.c.wanted_at.desc()).limit(limit)))


def stop_wanting(connection: Connection, post_ids: Iterable[str]) -> None:
    connection.execute(update(look_ups).where(look_ups.c.post_id.in_(post_ids)).values(wanted_at=None))


def questions(connection: Connection, post_ids: Sequence[str], matcher: str) -> list[Question]:
    stated = triage_states.c.statement.label("stated")
    query = _standing(*POST_COLUMNS, stated, *look_ups.c["statement", "edition", "matcher", "vector"])
    return [
        Question(
            post_from(row),
            row.stated,
            row.edition if row.matcher == matcher and row.statement == row.stated else 0,
            row.vector,
        )
        for row in connection.execute(query.where(posts.c.id.in_(post_ids)))
    ]


def save_answers(connection: Connection, answers: Sequence[Answer], newest: int, matcher: str) -> None:
    """Stores the matches, except for posts and fact-checks that changed while the model ran."""
    asked = select(posts.c.id, posts.c.text).where(posts.c.id.in_([one.question.post.id for one in answers]))
    texts = {row.id: row.text for row in connection.execute(asked)}
    answers = [one for one in answers if texts.get(one.question.post.id) == one.question.post.text]
    named = {number for one in answers for number in one.scores or ()}
    vectors = fact_check_vectors.c
    unchanged = select(vectors.fact_check).where(vectors.fact_check.in_(named), vectors.edition <= newest)
    live = set(connection.scalars(unchanged))
    redone = {one.question.post.id: one.scores for one in answers if one.scores is not None}
    upsert(
        connection,
        look_ups,
        [
            {
                "post_id": one.question.post.id,
                "edition": newest if live.issuperset(one.scores or ()) else 0,
                "matcher": matcher,
                "statement": one.question.statement,
                "vector": one.vector,
            }
            for one in answers
        ],
    )
    connection.execute(delete(matches).where(matches.c.post_id.in_(redone)))
    if rows := [
        {"post_id": post_id, "fact_check": number, **asdict(one)}
        for post_id, found in redone.items()
        for number, one in found.items()
        if number in live
    ]:
        connection.execute(insert(matches), rows)
