"""Reading a story, and deciding on all of its claims in one action."""

from collections.abc import Collection, Sequence

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.claims import triage as claim_triage
from chtrumor_core.desk.claims.claims import claims_of
from chtrumor_core.desk.claims.triage import statuses_of_posts as statuses_held_by
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.desk.reads import reads
from chtrumor_core.errors import InputError
from chtrumor_core.records.stories import Story
from chtrumor_core.records.triage import SETTLED, STARTED, Event, Field, Status
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.claims import claims, triage
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.stories import coming_back, membership, stories
from chtrumor_core.store.stories.stories import Appearance


def standing_story(connection: Connection, claim_id: int) -> Story:
    """Returns the story that holds the claim now. A story's id is a claim's, so an old link always works."""
    standing = claims.resolve(connection, claim_id)
    if standing is None:
        raise InputError(f"There is no story {claim_id} in this workspace. Choose one from the Queue.")
    return stories.stories_of(connection, [standing])[standing]


story_of = reads(standing_story)
stories_of = reads(stories.stories_of)
latest_turn = reads(membership.latest_turn)


def statuses_of_posts(store: Store, post_ids: Sequence[str]) -> dict[str, Status]:
    """Returns the status of each post's story."""
    return statuses_held_by(store, post_ids, stories.stories_of)


def appearances(store: Store, story: Story, model_id: str = "") -> list[Appearance]:
    with store.reading() as connection:
        return stories.appearances(connection, story.states, model_id)


def history(store: Store, story: Story) -> list[Event]:
    """Returns the story's events, oldest first. An action on several of its claims is listed once."""
    with store.reading() as connection:
        events = triage.history(connection, *story.states)
    return list({(one.action, one.field, one.new): one for one in events}.values())


def checks_with_status(store: Store, statuses: Collection[Status], stream: Stream | None) -> list[Story]:
    """Returns the checks with these statuses.

    The claims of a story that share a check are listed together.
    """
    with store.reading() as connection:
        wanted = set(triage.claims_with_status(connection, list(statuses), stream.id if stream else None))
    distinct = {story.id: story for story in stories_of(store, sorted(wanted)).values()}
    parts = (part for story in distinct.values() for part in story.checks())
    return [part for part in parts if part.state.status in statuses and wanted & part.states.keys()]


@needs(Right.TRIAGE)
def decide(
    store: Store, post_ids: Sequence[str], status: Status, by: str, action: str, up_to: int
) -> tuple[int, int]:
    """Shortlists or dismisses these posts' stories, as they stood at turn `up_to`.

    Claims that are being checked or are done keep their status. Returns how many stories took the status, and
    how many did not.
    """
    by, shown = tidy_name(by, "person"), set(claims_of(store, post_ids).values())
    with store.writing() as connection:
        holders = membership.story_ids(connection, shown)
        seen = membership.claims_in(connection, set(holders.values()), up_to)
        # A claim that has moved since was shown without the story that it is in now.
        whole = {seen[claim_id] for claim_id in shown if claim_id in seen}
        members = holders | {claim_id: story for claim_id, story in seen.items() if story in whole}
        taken, is_repeated = set(), triage.was_recorded(connection, action)
        for claim_id in sorted(members):
            current = triage.locked_state(connection, claim_id).status
            if current not in STARTED:
                taken.add(members[claim_id])
                if not is_repeated:
                    triage.apply(connection, claim_id, {Field.STATUS: status}, by, action)
            elif current is Status.DONE and status is Status.DISMISSED:
                coming_back.settle(connection, claim_id)
    return len(taken), len(set(members.values()) - taken)


@needs(Right.TRIAGE)
def edit(
    store: Store,
    story_id: int,
    field: Field,
    value: str,
    seen: Collection[str],
    by: str,
    action: str,
    up_to: int | None = None,
) -> None:
    """Saves one field of the story's check, on each claim that shares it and had joined by turn `up_to`."""
    by = tidy_name(by, "person")
    with store.writing() as connection:
        if triage.was_recorded(connection, action):
            return
        story = standing_story(connection, story_id)
        claim_triage.save_field(connection, story.head, field, value, seen, by, action)
        _share(connection, story, story.sharing_the_check(with_new=field is Field.STATUS), by, action, up_to)


@needs(Right.TRIAGE)
def settle_again(store: Store, story_id: int, by: str, up_to: int) -> None:
    """Applies a returned story's decision to its new wordings too, and counts its growth from now."""
    by = tidy_name(by, "person")
    with store.writing() as connection:
        story = standing_story(connection, story_id)
        if story.state.status in SETTLED:
            _share(connection, story, story.sharing_the_check(with_new=True), by, triage.new_action(), up_to)
            for claim_id in coming_back.grown(connection, story.states):
                coming_back.settle(connection, claim_id)


def _share(
    connection: Connection, story: Story, followers: list[int], by: str, action: str, up_to: int | None
) -> None:
    joined = membership.claims_in(connection, [story.id], up_to)
    followers = [one for one in followers if one in joined]
    triage.share_check(connection, story.head, story.state, followers, by, action)
