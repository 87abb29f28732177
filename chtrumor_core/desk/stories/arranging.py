"""Splits, merges and renames stories.

Each action adds an event to the history. The worker never joins two stories that both have an event.
"""

from collections.abc import Collection, Sequence

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.claims.claims import refuse_mixing_invented
from chtrumor_core.desk.factchecks.fact_checks import save_decision
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.desk.stories.stories import standing_story
from chtrumor_core.errors import InputError
from chtrumor_core.phrasing import counted
from chtrumor_core.readers.repair import storable
from chtrumor_core.records.stories import Story
from chtrumor_core.records.triage import CHECK_FIELDS, SETTLED, Field, Status
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.claims import triage
from chtrumor_core.store.factchecks import fact_checks
from chtrumor_core.store.stories import membership

LONGEST_NAME = 150


@needs(Right.TRIAGE)
def rename(store: Store, story_id: int, name: str, by: str) -> None:
    """Names a story. An empty name removes its name."""
    name, by = " ".join(storable(name).split()), tidy_name(by, "person")
    if len(name) > LONGEST_NAME:
        raise InputError(f"A story's name holds up to {LONGEST_NAME} characters. Shorten it.")
    with store.writing() as connection:
        story = standing_story(connection, story_id)
        if name != (story.name or ""):
            membership.rename(connection, story.id, name or None)
            said = f"Named the story “{name}”" if name else f"Removed the story's name, “{story.name}”"
            triage.record(connection, story.id, Field.STORY, said, by)


@needs(Right.TRIAGE)
def split(
    store: Store, story_id: int, claim_ids: Collection[int], by: str, afresh_as: str | None = None
) -> tuple[int, int]:
    """Moves the claims to a new story. Returns its id and the remaining story's id.

    With an action id in `afresh_as`, they leave behind the check that they share with the remaining story.
    """
    by = tidy_name(by, "person")
    with store.writing() as connection:
        story = standing_story(connection, story_id)
        if not claim_ids or set(claim_ids) - story.states.keys():
            raise InputError(
                "Those wordings are not all in this story now. Reload the page and choose again."
            )
        if not story.states.keys() - set(claim_ids):
            raise InputError("That would leave the story empty. Leave at least one wording in it.")
        new_id, rest_id = membership.detach(connection, claim_ids)
        assert rest_id is not None
        if afresh_as:
            _start_afresh(connection, claim_ids, standing_story(connection, rest_id), by, afresh_as)
        count = counted(len(claim_ids), "wording")
        triage.record(connection, rest_id, Field.STORY, f"Split off {count} as story {new_id}", by)
        triage.record(connection, new_id, Field.STORY, f"Split off from story {rest_id}", by)
    return new_id, rest_id


def _confirmed_in(connection: Connection, story: Story) -> set[int]:
    """Returns the numbers of the fact-checks that are confirmed for any of the story's claims."""
    matches = fact_checks.matches_of(connection, list(story.states))
    return {one.number for some in matches.values() for one in some if one.confirmed}


def _start_afresh(
    connection: Connection, claim_ids: Collection[int], rest: Story, by: str, action: str
) -> None:
    matches, confirmed = fact_checks.matches_of(connection, list(claim_ids)), _confirmed_in(connection, rest)
    for claim_id, state in triage.states(connection, claim_ids).items():
        if all(
            getattr(state, field) == getattr(rest.state, field) for field in (Field.STATUS, *CHECK_FIELDS)
        ):
            status = Status.NEW if state.status in SETTLED else state.status
            triage.apply(
                connection, claim_id, {Field.STATUS: status, **dict.fromkeys(CHECK_FIELDS)}, by, action
            )
        for one in matches.get(claim_id, ()):
            if one.confirmed and one.number in confirmed:
                fact_checks.add_decision(connection, claim_id, one.number, None, by, one.score)


@needs(Right.TRIAGE)
def undo_split(store: Store, story_id: int, claim_ids: Sequence[int], action: str, by: str) -> None:
    """Merges the claims back in, and returns to them the check and the matches that they left behind."""
    by = tidy_name(by, "person")
    with store.writing() as connection:
        _merge(connection, claim_ids[0], story_id, by)
        triage.revert(connection, action, by, triage.new_action())
        for number in _confirmed_in(connection, standing_story(connection, story_id)):
            save_decision(connection, claim_ids, number, True, by)


@needs(Right.TRIAGE)
def merge(store: Store, story_id: int, into: int, by: str) -> list[int]:
    """Returns the claims that moved, which `split` takes out again. Each keeps its own check."""
    by = tidy_name(by, "person")
    with store.writing() as connection:
        return _merge(connection, story_id, into, by)


def _merge(connection: Connection, story_id: int, into: int, by: str) -> list[int]:
    source, target = (standing_story(connection, either) for either in (story_id, into))
    if source.id == target.id:
        return []
    refuse_mixing_invented(connection, source.head, target.head)
    membership.assign(connection, dict.fromkeys([*source.states, target.id], target.id))
    # The other name stays with its claim, and shows again if the merge is undone.
    membership.rename(connection, target.id, target.name or source.name)
    named = f", “{source.name}”" if source.name else ""
    triage.record(connection, target.id, Field.STORY, f"Merged in story {source.id}{named}", by)
    return list(source.states)
