"""Changes a claim's status, owner and check. Each change is on disk and in the history when it returns."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import urlsplit

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.claims.claims import current_id
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.desk.reads import reads
from chtrumor_core.errors import InputError
from chtrumor_core.phrasing import LEADING_HANDLES
from chtrumor_core.readers.repair import storable
from chtrumor_core.records.stories import Story
from chtrumor_core.records.triage import ClaimState, Field, Harm, Note, Status, Verdict
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.claims import claims, newsroom, triage
from chtrumor_core.writers.links import BETWEEN_LINKS, without_links

MAX_STATEMENT_LENGTH = 1000
MAX_NOTE_LENGTH = 20_000
MAX_LINK_LENGTH = 2000
MAX_LINKS = 50

_CHOICES: dict[str, type[StrEnum]] = {Field.STATUS: Status, Field.HARM: Harm, Field.VERDICT: Verdict}


class ConflictError(InputError):
    """Two people changed one field."""


@dataclass(frozen=True, slots=True)
class Change:
    action: str  # what `undo` takes
    claim_ids: tuple[int, ...]  # those that really changed


states = reads(triage.states)
latest_event = reads(triage.latest_number)
history = reads(triage.history)
people = reads(triage.people)


def draft_statement(sentence: str) -> str:
    """Returns a post's sentence without its links and leading handles."""
    return without_links(LEADING_HANDLES.sub("", sentence))


def statuses_of_posts(
    store: Store,
    post_ids: Sequence[str],
    holders: Callable[[Connection, Iterable[int]], Mapping[int, ClaimState | Story]] = triage.states,
) -> dict[str, Status]:
    """Returns each post's status. `holders` finds the claim or story that has it, by claim id."""
    with store.reading() as connection:
        placed = claims.placements(connection, post_ids)
        found = holders(connection, (one.claim_id for one in placed.values()))
    known = {post_id: found[one.claim_id].status for post_id, one in placed.items()}
    return dict.fromkeys(post_ids, Status.NEW) | known


def notes(store: Store, *claim_ids: int) -> list[Note]:
    """Returns the claims' notes, oldest first."""
    return [
        Note(text=event.new or "", links=event.links, by=event.by, at=event.at)
        for event in history(store, *claim_ids)
        if event.field is Field.NOTE
    ]


@needs(Right.TRIAGE)
def change(
    store: Store,
    claim_ids: Iterable[int],
    by: str,
    *,
    action: str | None = None,
    unless: Collection[Status] = (),
    **fields: str | None,
) -> Change:
    """Sets only the fields named, so that a colleague's change to another one stands. None clears a field.

    An `action` that is sent again changes nothing. Claims with a status in `unless` are left as they are.
    """
    values = {Field(name): _checked(Field(name), value) for name, value in fields.items()}
    if Field.VERDICT in values:
        values.setdefault(Field.RATING, None)
    by, action = tidy_name(by, "person"), action or triage.new_action()
    changed = []
    with store.writing() as connection:
        if not triage.was_recorded(connection, action):
            # In one order, so that two bulk changes can't wait for each other.
            for claim_id in sorted({current_id(connection, claim_id) for claim_id in claim_ids}):
                is_spared = triage.locked_state(connection, claim_id).status in unless
                if not is_spared and triage.apply(connection, claim_id, values, by, action):
                    changed.append(claim_id)
    return Change(action, tuple(changed))


@needs(Right.TRIAGE)
def undo(store: Store, action: str, by: str) -> Change:
    """Takes an action back with new events, except where someone has changed the same field since."""
    by, undoing = tidy_name(by, "person"), triage.new_action()
    with store.writing() as connection:
        return Change(undoing, tuple(triage.revert(connection, action, by, undoing)))


def shown_value(state: ClaimState, field: Field) -> str:
    """Returns a field as a form shows it. A verdict is given by its name on the desk's scale."""
    return str((state.rated if field is Field.VERDICT else getattr(state, field)) or "")


@needs(Right.TRIAGE)
def edit(
    store: Store,
    claim_id: int,
    field: Field,
    value: str,
    seen: Collection[str],
    by: str,
    action: str,
) -> None:
    """Saves one field of a form, unless it has changed to a value that its editor has not `seen`.

    Values are as `shown_value` gives them.
    """
    by = tidy_name(by, "person")
    with store.writing() as connection:
        if not triage.was_recorded(connection, action):
            save_field(connection, current_id(connection, claim_id), field, value, seen, by, action)


def save_field(
    connection: Connection,
    claim_id: int,
    field: Field,
    value: str,
    seen: Collection[str],
    by: str,
    action: str,
) -> None:
    current = shown_value(triage.locked_state(connection, claim_id), field)
    if current not in {_tidied(field, one) for one in (*seen, value)}:
        raise ConflictError("Someone else changed that field first.")
    values: dict[Field, str | None] = (
        _rated(connection, value) if field is Field.VERDICT else {field: _checked(field, value)}
    )
    triage.apply(connection, claim_id, values, by, action)


def _tidied(field: Field, value: str) -> str:
    """Returns what the field would hold if this value were saved."""
    try:
        return _checked(field, value) or ""
    except InputError:
        return value


def _rated(connection: Connection, name: str) -> dict[Field, str | None]:
    if not name:
        return {Field.VERDICT: None, Field.RATING: None}
    for rating in newsroom.read(connection).scale:
        if rating.name == name:
            return {
                Field.VERDICT: rating.verdict,
                Field.RATING: None if name == rating.verdict.label else name,
            }
    raise InputError(f"“{name}” is no longer on the desk's rating scale. Choose another rating.")


@needs(Right.LABEL)
def add_note(
    store: Store, claim_id: int, by: str, text: str, links: Sequence[str] = (), action: str | None = None
) -> None:
    """Adds a note to a claim's history, unless this `action` has already added it."""
    text, by = storable(text).strip(), tidy_name(by, "person")
    if len(text) > MAX_NOTE_LENGTH or len(links) > MAX_LINKS:
        raise InputError(
            f"A note holds up to {MAX_NOTE_LENGTH:,} characters and {MAX_LINKS} links. Split it in two."
        )
    separate = (link for typed in links for link in BETWEEN_LINKS.split(typed) if link.strip())
    sources = tuple(dict.fromkeys(map(web_address, separate)))
    if not text and not sources:
        raise InputError("The note is empty. Write something, or add a link to a source.")
    with store.writing() as connection:
        if not (action and triage.was_recorded(connection, action)):
            claim_id = current_id(connection, claim_id)
            triage.record(connection, claim_id, Field.NOTE, text, by, action=action, links=sources)


def _checked(field: Field, value: str | None) -> str | None:
    value = storable(value or "").strip() or None
    if field in _CHOICES and (value or field is Field.STATUS):
        allowed = [choice.value for choice in _CHOICES[field]]
        if value not in allowed:
            raise InputError(f"{value!r} is not a {field}. Choose one of {', '.join(allowed)}.")
    if value is None:
        return None
    if field is Field.OWNER:
        return tidy_name(value, "owner")
    if field is Field.PUBLISHED_URL:
        return web_address(value)
    if len(value) > MAX_STATEMENT_LENGTH:
        raise InputError(
            f"State the claim in up to {MAX_STATEMENT_LENGTH:,} characters, and put the rest in a note."
        )
    return " ".join(value.split())


def web_address(typed: str) -> str:
    address = typed.strip()
    if address.lower().startswith("www."):
        address = f"https://{address}"
    try:
        parts = urlsplit(address)
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname)
    except ValueError:
        is_web = False
    if not is_web or len(address) > MAX_LINK_LENGTH or not address.isprintable() or " " in address:
        raise InputError(
            f"“{storable(typed[:80])}” is not a web address. Paste one that starts with https:// or http://."
        )
    return address
