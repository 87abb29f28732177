"""Each claim's append-only history, and the state that it leads to."""

import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, exists, func, insert, select, update

from chtrumor_core.store.claim_tables import claim_posts, claims
from chtrumor_core.store.statements import insert_new, unindexed
from chtrumor_core.store.streams import is_shown_in
from chtrumor_core.store.tables import posts
from chtrumor_core.store.triage_tables import triage_events, triage_states
from chtrumor_core.triage import ClaimState, Event, Field, Harm, Status, Verdict

_EVENT_COLUMNS = tuple(triage_events.c[field.name] for field in fields(Event))
_STATE_FIELDS = tuple(field for field in Field if field in triage_states.columns)
# Of two merged claims, the one that is further along gives its status.
_PROGRESS = (Status.NEW, Status.DISMISSED, Status.TO_CHECK, Status.CHECKING, Status.DONE)
_IDS_PER_STATEMENT = 5000


def new_action() -> str:
    return uuid.uuid4().hex


def states(connection: Connection, claim_ids: Iterable[int]) -> dict[int, ClaimState]:
    found = dict.fromkeys(claim_ids, ClaimState())
    ids = list(found)
    for at in range(0, len(ids), _IDS_PER_STATEMENT):
        chunk = triage_states.c.claim_id.in_(ids[at : at + _IDS_PER_STATEMENT])
        for row in connection.execute(select(triage_states).where(chunk)).mappings():
            found[row["claim_id"]] = _state(row)
    return found


def locked_state(connection: Connection, claim_id: int) -> ClaimState:
    """Nobody else changes it until this transaction ends."""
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
    if Field.VERDICT in changed:
        given = changed[Field.VERDICT] is not None
        _save(
            connection, claim_id, {"verdict_by": by if given else None, "verdict_at": at if given else None}
        )
    return bool(changed)


def append(connection: Connection, event: Event) -> None:
    connection.execute(insert(triage_events).values(asdict(event)))


def carry_over(connection: Connection, from_claim: int, to_claim: int, by: str) -> None:
    """For a merge: fills in what `to_claim` lacks. What doesn't fit stays in the history of both."""
    source, target = (locked_state(connection, claim_id) for claim_id in (from_claim, to_claim))
    action = new_action()
    merge = Event(
        claim_id=to_claim,
        field=Field.MERGE,
        old=None,
        new=str(from_claim),
        by=by,
        at=datetime.now(UTC),
        action=action,
    )
    append(connection, merge)
    values = {field: getattr(target, field) or getattr(source, field) for field in _STATE_FIELDS}
    # A verdict goes with its own words and its own article, and a finished check beats a draft.
    judged, other = sorted((target, source), key=lambda one: (not one.verdict, one.status is not Status.DONE))
    if judged.verdict:
        differs = other.verdict not in (None, judged.verdict)
        values[Field.VERDICT] = judged.verdict
        for field in (Field.STATEMENT, Field.PUBLISHED_URL):
            values[field] = getattr(judged, field) or (None if differs else getattr(other, field))
    values[Field.STATUS] = max(source.status, target.status, key=_PROGRESS.index)
    apply(connection, to_claim, values, by, action)
    _save(connection, to_claim, {"verdict_by": judged.verdict_by, "verdict_at": judged.verdict_at})


def history(connection: Connection, claim_id: int) -> list[Event]:
    """Oldest first, with that of every claim that was merged into this one."""
    family = select(claims.c.id).where((claims.c.id == claim_id) | (claims.c.merged_into == claim_id))
    return _events(connection, triage_events.c.claim_id.in_(family))


def was_recorded(connection: Connection, action: str) -> bool:
    return bool(connection.scalar(select(exists().where(triage_events.c.action == action))))


def reversible_events(connection: Connection, action: str) -> list[Event]:
    """The action's changes that nobody has taken back, and that no change still standing has followed."""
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


def people(connection: Connection) -> list[str]:
    """Everyone who owns a claim or has changed one."""
    owners = select(triage_states.c.owner).where(triage_states.c.owner.is_not(None))
    return sorted(connection.scalars(owners.union(select(triage_events.c.by))), key=str.casefold)


def latest_number(connection: Connection) -> int:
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
