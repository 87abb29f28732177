"""The matches between claims and fact-checks: the matcher's suggestions, and people's decisions on them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, and_, exists, func, insert, or_, select, union

from chtrumor_core.records.fact_checks import Decision, Match
from chtrumor_core.records.ratings import says_false
from chtrumor_core.records.triage import Status, Verdict
from chtrumor_core.store.claims.claim_tables import claim_posts, claims
from chtrumor_core.store.claims.triage_tables import triage_states
from chtrumor_core.store.engine.statements import in_chunks, rows_among
from chtrumor_core.store.factchecks.archives import CHECK_COLUMNS, check_from
from chtrumor_core.store.factchecks.tables import fact_checks, match_decisions, matches
from chtrumor_core.store.tables import posts

_OWN_VERDICT = select(triage_states.c.verdict).where(triage_states.c.claim_id == fact_checks.c.own_claim_id)
_ABOUT_THE_CHECK = (
    *CHECK_COLUMNS,
    *fact_checks.c["number", "archive", "own_claim_id"],
    _OWN_VERDICT.correlate(fact_checks).scalar_subquery().label("own_verdict"),
)


def already_checked(claim_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """Returns a condition that a person has confirmed a match of the claim. It is never null."""
    decided = _latest_decisions().subquery()
    return and_(claim_id.is_not(None), claim_id.in_(select(decided.c.current_id).where(decided.c.confirmed)))


def spreading_falsehoods(connection: Connection) -> frozenset[int]:
    """Returns the numbers of the posts that spread a claim with a likely or confirmed false rating."""
    decided = _latest_decisions().subquery()
    likely = select(claims.c.id).join_from(matches, claims, claims.c.post_id == matches.c.post_id)
    candidates = union(
        likely.where(matches.c.likely), select(decided.c.current_id).where(decided.c.confirmed)
    )
    found = matches_of(connection, connection.scalars(candidates).all())
    spreading = (key for key, some in found.items() if any(one.is_known_falsehood for one in some))
    numbers = select(posts.c.number).join_from(claim_posts, posts)
    return frozenset(row.number for row in rows_among(connection, numbers, claim_posts.c.claim_id, spreading))


def matches_of(connection: Connection, claim_ids: Sequence[int]) -> dict[int, list[Match]]:
    """Returns each claim's matches: the confirmed first, then by score, and the rejected last."""
    found: dict[int, dict[int, Match]] = defaultdict(dict)
    for chunk in in_chunks(claim_ids):
        for row in connection.execute(_suggestions(chunk)):
            found[row.current_id][row.number] = _match(
                row, score=row.score, likely=row.likely, debunks=row.debunks
            )
        decided = _latest_decisions(chunk).subquery()
        query = select(*_ABOUT_THE_CHECK, *decided.c["current_id", "confirmed", "by", "at"])
        query = query.join_from(decided, fact_checks, fact_checks.c.number == decided.c.fact_check)
        for row in connection.execute(query.where(decided.c.confirmed.is_not(None))):
            match = found[row.current_id].get(row.number) or _match(row)
            decision = Decision(confirmed=row.confirmed, by=row.by, at=row.at)
            found[row.current_id][row.number] = replace(match, decision=decision)
    return {
        claim_id: sorted(some.values(), key=lambda one: (not one.confirmed, one.rejected, -(one.score or 0)))
        for claim_id, some in found.items()
    }


def numbered(connection: Connection, numbers: Sequence[int]) -> dict[int, Match]:
    """Returns these fact-checks as matches without a score or a decision."""
    rows = connection.execute(select(*_ABOUT_THE_CHECK).where(fact_checks.c.number.in_(numbers)))
    return {row.number: _match(row) for row in rows}


def add_decision(
    connection: Connection, claim_id: int, number: int, confirmed: bool | None, by: str, score: float | None
) -> None:
    row = {"claim_id": claim_id, "fact_check": number, "confirmed": confirmed, "by": by, "score": score}
    connection.execute(insert(match_decisions).values(**row, at=datetime.now(UTC)))


def decisions_about(connection: Connection, claim_id: int) -> list[Match]:
    """Returns the decisions on a claim and on the claims that were merged into it, newest first."""
    decision = match_decisions.c["confirmed", "by", "at", "score"]
    query = (
        select(*_ABOUT_THE_CHECK, *decision)
        .select_from(
            match_decisions.join(fact_checks).join(claims, claims.c.id == match_decisions.c.claim_id)
        )
        .where(or_(claims.c.id == claim_id, claims.c.merged_into == claim_id))
        .order_by(match_decisions.c.number.desc())
    )
    return [
        _match(row, score=row.score, decision=Decision(confirmed=row.confirmed, by=row.by, at=row.at))
        for row in connection.execute(query)
    ]


def _match(row: Any, **known: Any) -> Match:
    is_false = (
        row.own_verdict in (Verdict.FALSE, Verdict.MOSTLY_FALSE)
        if row.own_claim_id
        else says_false(row.rating)
    )
    about = {"archive": row.archive, "own_claim_id": row.own_claim_id, "is_false": is_false}
    return Match(number=row.number, check=check_from(row), **about, **known)


def _suggestions(claim_ids: Sequence[int]) -> "Select[*tuple[Any, ...]]":
    """Selects the matcher's suggestions. A finished claim is not offered its own check or its story's."""
    claim, checked = claims.alias(), claims.alias()
    is_done = exists().where(triage_states.c.claim_id == claim.c.id, triage_states.c.status == Status.DONE)
    is_elsewhere = func.coalesce(checked.c.story_id, 0) != func.coalesce(claim.c.story_id, claim.c.id)
    query = (
        select(*_ABOUT_THE_CHECK, claim.c.id.label("current_id"), *matches.c["score", "likely", "debunks"])
        .select_from(
            matches.join(claim, claim.c.post_id == matches.c.post_id)
            .join(fact_checks, fact_checks.c.number == matches.c.fact_check)
            .outerjoin(checked, checked.c.id == fact_checks.c.own_claim_id)
        )
        .where(
            claim.c.merged_into.is_(None), func.coalesce(checked.c.merged_into, checked.c.id, 0) != claim.c.id
        )
        .where(is_elsewhere | ~is_done)
    )
    return query.where(claim.c.id.in_(claim_ids))


def _latest_decisions(claim_ids: Sequence[int] | None = None) -> "Select[*tuple[Any, ...]]":
    """Selects the latest decision on each claim and fact-check, under the claim's id after any merge."""
    claim = claims.alias()
    current = func.coalesce(claim.c.merged_into, claim.c.id)
    latest = (
        select(current.label("current_id"), func.max(match_decisions.c.number).label("number"))
        .join_from(match_decisions, claim, claim.c.id == match_decisions.c.claim_id)
        .group_by(current, match_decisions.c.fact_check)
    )
    if claim_ids is not None:
        latest = latest.where(or_(claim.c.id.in_(claim_ids), claim.c.merged_into.in_(claim_ids)))
    last = latest.subquery()
    return select(last.c.current_id, *match_decisions.c["fact_check", "confirmed", "by", "at"]).join_from(
        last, match_decisions, match_decisions.c.number == last.c.number
    )
