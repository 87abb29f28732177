"""Each claim's append-only history, and the state that it leads to."""

import uuid
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, exists, func, insert, or_, select, update

from chtrumor_core.records.triage import (
    CHECK_FIELDS,
    SETTLED,
    ClaimState,
    Event,
    Field,
    Harm,
    Status,
    Verdict,
)
from chtrumor_core.store.claims.claim_tables import claim_posts, claims, with_merged
from chtrumor_core.store.claims.triage_tables import triage_events, triage_states
from chtrumor_core.store.engine.statements import in_chunks, insert_new, rows_among, unindexed
from chtrumor_core.store.factchecks.tables import match_decisions
from chtrumor_core.store.posts.streams import is_shown_in
from chtrumor_core.store.queue import sources
from chtrumor_core.store.stories import coming_back
from chtrumor_core.store.tables import posts

_EVENT_COLUMNS = tuple(triage_events.c[field.name] for field in fields(Event))
_STATE_FIELDS = tuple(field for field in Field if field in triage_states.columns)
# Of two merged claims, the one that is further along gives its status.
_PROGRESS = (Status.NEW, Status.DISMISSED, Status.TO_CHECK, Status.CHECKING, Status.DONE)
# A person has done something to the claim. Correcting a picture doesn't count, so its post can be regrouped.
IS_TRIAGED = or_(
    exists().where(triage_events.c.claim_id == claims.c.id, triage_events.c.field != Field.PICTURE),
    exists().where(match_decisions.c.claim_id == claims.c.id),
)


def new_action() -> str:
    return uuid.uuid4().hex


def states(connection: Connection, claim_ids: Iterable[int]) -> dict[int, ClaimState]:
    """Returns a state for every id. A claim that nobody has touched is new."""
    new = dict.fromkeys(claim_ids, ClaimState())
    rows = rows_among(connection, select(triage_states), triage_states.c.claim_id, new)
    return new | {row.claim_id: _state(row._mapping) for row in rows}


def locked_state(connection: Connection, claim_id: int) -> ClaimState:
    """Returns the claim's state, and locks it until the transaction ends."""
    insert_new(connection, triage_states, [{"claim_id": claim_id, "status": Status.NEW}])
    query = select(triage_states).where(triage_states.c.claim_id == claim_id).with_for_update()
    return _state(connection.execute(query).mappings().one())


def apply(
    connection: Connection,
    claim_id: int,
    values: Mapping[Field, str | None],
    by: str,
    action: str,
    undoes: str | None = None,
) -> bool:
    """Records the values that differ from the claim's, and says whether any did."""
    state, at = locked_state(connection, claim_id), datetime.now(UTC)
    changed = {field: value for field, value in values.items() if value != getattr(state, field)}
    for field, value in changed.items():
        old = getattr(state, field)
        event = Event(
            claim_id=claim_id, field=field, old=old, new=value, by=by, at=at, action=action, undoes=undoes
        )
        append(connection, event)
    if changed:
        _save(connection, claim_id, {field.value: value for field, value in changed.items()})
    if Field.STATUS in changed:
        sources.list_shortlisted_replies(connection, claim_id)
    if Field.STATUS in values:
        (coming_back.settle if values[Field.STATUS] in SETTLED else coming_back.unsettle)(
            connection, claim_id
        )
    if Field.VERDICT in changed:
        signature = _signature(connection, claim_id, changed[Field.VERDICT]) if undoes else None
        signed_by, signed_at = signature or (by, at) if changed[Field.VERDICT] else (None, None)
        _save(connection, claim_id, {"verdict_by": signed_by, "verdict_at": signed_at})
    return bool(changed)


def share_check(
    connection: Connection, head: int, before: ClaimState, followers: Iterable[int], by: str, action: str
) -> None:
    """Copies the head claim's check to the followers. `before` is the head's state before this action.

    A follower takes the status, and each field that is empty or that it shared with the head. A value of its
    own is never overwritten. A copied verdict keeps its author and its date.
    """
    now = locked_state(connection, head)
    for claim_id in followers:
        own = locked_state(connection, claim_id)
        taken = {field for field in _STATE_FIELDS if getattr(own, field) in (None, getattr(before, field))}
        if own.rated not in (None, before.rated):
            taken -= {Field.VERDICT, Field.RATING}
        values = {field: getattr(now, field) for field in _STATE_FIELDS if field in {*taken, Field.STATUS}}
        if claim_id != head and apply(connection, claim_id, values, by, action) and Field.VERDICT in taken:
            _save(connection, claim_id, {"verdict_by": now.verdict_by, "verdict_at": now.verdict_at})


def _signature(connection: Connection, claim_id: int, verdict: str | None) -> tuple[str, datetime] | None:
    """Returns who last gave this verdict, and when. An undo that restored it doesn't count."""
    given = (
        (event.by, event.at)
        for event in reversed(_events(connection, triage_events.c.claim_id == claim_id))
        if event.field is Field.VERDICT and event.new == verdict and not event.undoes
    )
    return next(given, None)


def append(connection: Connection, event: Event) -> None:
    connection.execute(insert(triage_events).values(asdict(event)))


def carry_over(connection: Connection, from_claim: int, to_claim: int, by: str, keep: int | None) -> str:
    """Fills in the fields that `to_claim` lacks from a claim that is merged into it. Returns the action.

    `keep` is the claim whose check stands where both have one. The other check stays in the history.
    """
    source, target = (locked_state(connection, claim_id) for claim_id in (from_claim, to_claim))
    action = new_action()
    record(connection, to_claim, Field.MERGE, str(from_claim), by, action=action)
    values = {field: getattr(target, field) or getattr(source, field) for field in _STATE_FIELDS}
    values[Field.STATUS] = max(source.status, target.status, key=_PROGRESS.index)
    if source.clashes_with(target):
        judged = source if keep == from_claim else target
        # A verdict must never end up beside another check's statement or link.
        values |= {field: getattr(judged, field) for field in CHECK_FIELDS}
        if judged.status is not Status.DONE and values[Field.STATUS] is Status.DONE:
            values[Field.STATUS] = Status.CHECKING
    else:
        judged = target if target.verdict else source
    apply(connection, to_claim, values, by, action)
    _save(connection, to_claim, {"verdict_by": judged.verdict_by, "verdict_at": judged.verdict_at})
    return action


def record(
    connection: Connection,
    claim_id: int,
    field: Field,
    new: str | None,
    by: str,
    *,
    old: str | None = None,
    action: str | None = None,
    links: tuple[str, ...] = (),
) -> None:
    """Adds an event that changes no state, such as a note."""
    at, action = datetime.now(UTC), action or new_action()
    event = Event(claim_id=claim_id, field=field, old=old, new=new, by=by, at=at, action=action, links=links)
    append(connection, event)


def revert(connection: Connection, action: str, by: str, undoing: str) -> list[int]:
    """Takes back an action's changes that still stand, and returns the claims that changed."""
    changed = {}
    for event in _reversible_events(connection, action):
        is_merged = connection.scalar(select(claims.c.merged_into).where(claims.c.id == event.claim_id))
        if not is_merged and apply(connection, event.claim_id, {event.field: event.old}, by, undoing, action):
            changed[event.claim_id] = True
    return list(changed)


def history(connection: Connection, *claim_ids: int) -> list[Event]:
    """Returns the claims' events, oldest first, including those of claims that were merged into them."""
    events = []
    for ids in in_chunks(claim_ids):
        events += _events(connection, triage_events.c.claim_id.in_(with_merged(ids)))
    return events if len(claim_ids) == 1 else sorted(events, key=lambda event: event.at)


def was_recorded(connection: Connection, action: str) -> bool:
    return bool(connection.scalar(select(exists().where(triage_events.c.action == action))))


def _reversible_events(connection: Connection, action: str) -> list[Event]:
    """Returns the action's changes, except those that have been undone or overwritten since."""
    later, undoing = triage_events.alias(), triage_events.alias()

    def is_undone(event: Any) -> ColumnElement[bool]:
        same = (undoing.c[name] == event.c[name] for name in ("claim_id", "field"))
        return exists().where(undoing.c.undoes == event.c.action, *same)

    followed = exists().where(
        later.c.claim_id == triage_events.c.claim_id,
        later.c.field == triage_events.c.field,
        later.c.number > triage_events.c.number,
        later.c.undoes.is_(None),
        ~is_undone(later),
    )
    return _events(
        connection,
        triage_events.c.action == action,
        triage_events.c.field.in_(_STATE_FIELDS),
        triage_events.c.undoes.is_(None),
        ~is_undone(triage_events),
        ~followed,
    )


def claims_with_status(
    connection: Connection, statuses: Sequence[Status], stream_id: int | None
) -> list[int]:
    decided = select(triage_states.c.claim_id)
    if Status.NEW in statuses:
        is_wanted = claims.c.id.not_in(decided.where(triage_states.c.status.not_in(statuses)))
    else:
        is_wanted = claims.c.id.in_(decided.where(triage_states.c.status.in_(statuses)))
    query = select(claims.c.id).where(unindexed(claims.c.merged_into).is_(None), is_wanted)
    if stream_id is not None:
        # Its replies too: a post that was triaged becomes one when its parent arrives.
        own = select(posts.c.id).join_from(claim_posts, posts).where(claim_posts.c.claim_id == claims.c.id)
        query = query.where(own.where(is_shown_in(stream_id)).exists())
    return list(connection.scalars(query.order_by(claims.c.id)))


def status_times(connection: Connection, claim_ids: Iterable[int]) -> dict[int, datetime]:
    """Returns when each claim last got a status. An undone change and its undo don't count."""
    found: dict[int, list[Event]] = defaultdict(list)
    for ids in in_chunks(claim_ids):
        for event in _events(
            connection, triage_events.c.claim_id.in_(ids), triage_events.c.field == Field.STATUS
        ):
            standing = [one for one in found[event.claim_id] if one.action != event.undoes]
            found[event.claim_id] = standing if event.undoes else [*standing, event]
    return {claim_id: events[-1].at for claim_id, events in found.items() if events}


def people(connection: Connection) -> list[str]:
    """Returns everyone who owns a claim or has changed one."""
    owners = select(triage_states.c.owner).where(triage_states.c.owner.is_not(None))
    return sorted(connection.scalars(owners.union(select(triage_events.c.by))), key=str.casefold)


def latest_number(connection: Connection) -> int:
    """Returns a number that rises whenever someone changes a claim."""
    return connection.scalar(select(func.max(triage_events.c.number))) or 0


def _save(connection: Connection, claim_id: int, values: Mapping[str, object]) -> None:
    connection.execute(update(triage_states).where(triage_states.c.claim_id == claim_id).values(values))


def _events(connection: Connection, *conditions: ColumnElement[bool]) -> list[Event]:
    rows = connection.execute(select(*_EVENT_COLUMNS).where(*conditions).order_by(triage_events.c.number))
    return [
        Event(**{**row, "field": Field(row["field"]), "links": tuple(row["links"])})
        for row in rows.mappings()
    ]


def _state(row: Mapping[Any, Any]) -> ClaimState:
    values = {field.name: row[field.name] for field in fields(ClaimState)}
    for name, kind in (("status", Status), ("harm", Harm), ("verdict", Verdict)):
        values[name] = values[name] and kind(values[name])
    return ClaimState(**values)
