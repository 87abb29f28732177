"""Stored fact-checks, by archive."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, func, insert, select, update

from chtrumor_core.records.fact_checks import THIS_DESK, FactCheck
from chtrumor_core.records.posts import DELETED_TEXT
from chtrumor_core.records.triage import Status, Verdict
from chtrumor_core.store.claims.claim_tables import claims
from chtrumor_core.store.claims.triage_tables import triage_states
from chtrumor_core.store.engine.statements import in_chunks, rows_among
from chtrumor_core.store.factchecks.tables import (
    fact_check_vectors,
    fact_checks,
    look_ups,
    match_decisions,
    matches,
)
from chtrumor_core.store.stories.membership import STORY_ID
from chtrumor_core.store.tables import posts

OWN_ARCHIVE = "This desk's finished checks"
_FIELDS = tuple(field.name for field in fields(FactCheck))
CHECK_COLUMNS = tuple(fact_checks.c[name] for name in _FIELDS)


@dataclass(frozen=True, slots=True)
class Archive:
    name: str
    invented: bool
    size: int
    oldest: date | None
    newest: date | None


def check_from(row: "Row[*tuple[Any, ...]]") -> FactCheck:
    """Builds a fact-check from a row that starts with CHECK_COLUMNS."""
    return FactCheck(**dict(zip(_FIELDS, row, strict=False)))


def archives(connection: Connection) -> list[Archive]:
    """Returns the archives, largest first."""
    group, dated = (fact_checks.c.archive, fact_checks.c.invented), fact_checks.c.published
    query = select(*group, func.count(), func.min(dated), func.max(dated)).where(~fact_checks.c.withdrawn)
    rows = connection.execute(query.group_by(*group).order_by(func.count().desc(), *group))
    return [Archive(*row) for row in rows]


def save(connection: Connection, archive: str, checks: Sequence[FactCheck]) -> tuple[int, int]:
    """Stores fact-checks, and returns how many were added and updated. A later copy updates the details."""
    latest = {check.fingerprint(): check for check in checks}
    stored = _stored(connection, archive, list(latest))
    for fingerprint, row in stored.items():
        old, new = check_from(row), latest[fingerprint]
        details = {
            name: value for name in ("rating", "published", "language") if (value := getattr(new, name))
        }
        latest[fingerprint] = replace(old, title=old.title or new.title, **details)
    return _put(connection, archive, latest, stored)


def numbers_of(connection: Connection, archive: str, checks: Sequence[FactCheck]) -> list[int]:
    fingerprints = list(dict.fromkeys(check.fingerprint() for check in checks))
    stored = _stored(connection, archive, fingerprints)
    return [stored[fingerprint].number for fingerprint in fingerprints]


def remove(connection: Connection, archive: str) -> None:
    _withdraw(connection, fact_checks.c.archive == archive)


def own_checks_have_changed(connection: Connection) -> bool:
    listed = select(*CHECK_COLUMNS).where(fact_checks.c.archive == OWN_ARCHIVE, ~fact_checks.c.withdrawn)
    return set(map(check_from, connection.execute(listed))) != set(_finished_checks(connection).values())


def mirror_own_checks(connection: Connection) -> None:
    """Makes the desk's own archive hold exactly the claims that are done."""
    finished = _finished_checks(connection)
    _put(connection, OWN_ARCHIVE, finished, _stored(connection, OWN_ARCHIVE, list(finished)))
    listed = connection.scalars(select(fact_checks.c.fingerprint).where(fact_checks.c.archive == OWN_ARCHIVE))
    for reopened in in_chunks(set(listed) - finished.keys()):
        _withdraw(
            connection, (fact_checks.c.archive == OWN_ARCHIVE) & fact_checks.c.fingerprint.in_(reopened)
        )


def _finished_checks(connection: Connection) -> dict[str, FactCheck]:
    query = (
        select(triage_states, posts.c.text, posts.c.invented, STORY_ID.label("story_id"))
        .select_from(triage_states.join(claims, claims.c.id == triage_states.c.claim_id).outerjoin(posts))
        .where(triage_states.c.status == Status.DONE, claims.c.merged_into.is_(None))
    )
    rows = connection.execute(query.order_by(claims.c.id.desc()))
    worded = (row for row in rows if row.statement or row.text not in (None, DELETED_TEXT))
    # The claims of a story share its check, which is listed once, under the first of them.
    distinct = {(row.story_id, row.statement, row.verdict, row.published_url): row for row in worded}
    return {
        str(row.claim_id): FactCheck(
            id=str(row.claim_id),
            claim=row.statement or row.text,
            # A repeat may be closer to the post's own words.
            title=row.text if row.statement and row.text != DELETED_TEXT else None,
            publisher=THIS_DESK,
            rating=row.verdict and (row.rating or Verdict(row.verdict).label),
            url=row.published_url,
            published=row.verdict_at and row.verdict_at.date(),
            invented=bool(row.invented),
        )
        for row in distinct.values()
    }


def _stored(connection: Connection, archive: str, fingerprints: Sequence[str]) -> dict[str, Any]:
    query = select(*CHECK_COLUMNS, fact_checks.c.number, fact_checks.c.fingerprint, fact_checks.c.withdrawn)
    query = query.where(fact_checks.c.archive == archive)
    return {
        row.fingerprint: row for row in rows_among(connection, query, fact_checks.c.fingerprint, fingerprints)
    }


def _put(
    connection: Connection, archive: str, checks: Mapping[str, FactCheck], stored: Mapping[str, Any]
) -> tuple[int, int]:
    new, restored, updated = [], 0, 0
    for fingerprint, check in checks.items():
        values = {name: getattr(check, name) for name in _FIELDS} | {"withdrawn": False}
        row = stored.get(fingerprint)
        if row is None:
            own_claim_id = int(check.id) if archive == OWN_ARCHIVE else None
            new.append(
                values | {"archive": archive, "fingerprint": fingerprint, "own_claim_id": own_claim_id}
            )
        elif row.withdrawn or check_from(row) != check:
            restored, updated = restored + row.withdrawn, updated + (not row.withdrawn)
            connection.execute(update(fact_checks).where(fact_checks.c.number == row.number).values(values))
            if (row.claim, row.title, row.invented) != (check.claim, check.title, check.invented):
                _forget_matches(connection, fact_checks.c.number == row.number)
    if new:
        connection.execute(insert(fact_checks), new)
    return len(new) + restored, updated


def _withdraw(connection: Connection, which: ColumnElement[bool]) -> None:
    _forget_matches(connection, which)
    decided = exists().where(match_decisions.c.fact_check == fact_checks.c.number)
    connection.execute(delete(fact_checks).where(which, ~decided))
    connection.execute(update(fact_checks).where(which).values(withdrawn=True))
    # A copy of a post's text would outlive the post's deletion.
    own = update(fact_checks).where(which, fact_checks.c.archive == OWN_ARCHIVE)
    connection.execute(own.values(claim="A check that is no longer marked done", title=None))


def _forget_matches(connection: Connection, which: ColumnElement[bool]) -> None:
    numbers = select(fact_checks.c.number).where(which)
    matched = select(matches.c.post_id).where(matches.c.fact_check.in_(numbers))
    connection.execute(update(look_ups).where(look_ups.c.post_id.in_(matched)).values(edition=0))
    connection.execute(delete(matches).where(matches.c.fact_check.in_(numbers)))
    connection.execute(delete(fact_check_vectors).where(fact_check_vectors.c.fact_check.in_(numbers)))
