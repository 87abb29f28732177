"""The status, check and earlier fact-check that each card shows."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from chtrumor_core.desk.factchecks.fact_checks import best_matches, best_of
from chtrumor_core.records.fact_checks import Match
from chtrumor_core.records.posts import Post
from chtrumor_core.records.stories import Story
from chtrumor_core.records.triage import ClaimState, Status
from chtrumor_core.store import Store
from chtrumor_core.store.claims import claims, triage
from chtrumor_core.store.stories import coming_back, stories


@dataclass(frozen=True, slots=True)
class Return:
    """Why something that was dismissed or done is back."""

    was: Status
    new_wordings: int  # with none, it has grown sharply
    newest: Post | None  # one of the new wordings


@dataclass(frozen=True, slots=True)
class Standing:
    state: ClaimState = field(default_factory=ClaimState)
    title: str | None = None
    match: Match | None = None  # an earlier fact-check
    back: Return | None = None
    is_another_wordings: bool = False  # the match is not that of the post on the card


def standings(store: Store, claim_ids: Iterable[int], *, by_story: bool) -> dict[int, Standing]:
    """Returns what each claim's card shows. With `by_story`, that is the state of its whole story."""
    with store.reading() as connection:
        if by_story:
            found = stories.stories_of(connection, claim_ids)
        else:
            states = triage.states(connection, claim_ids)
            grown = coming_back.grown(connection, states)
            found = {key: Story(key, None, {key: state}, key in grown) for key, state in states.items()}
        newest = {
            key: claims.first_post(connection, story.new_wordings[-1])
            for key, story in found.items()
            if story.new_wordings
        }
    matches = best_matches(store, {claim_id for story in found.values() for claim_id in story.states})

    def standing(key: int, story: Story) -> Standing:
        best = best_of(matches[claim_id] for claim_id in story.states if claim_id in matches)
        match = best if best and best.confirmed else matches.get(key, best)
        back = Return(story.state.status, len(story.new_wordings), newest.get(key)) if story.is_back else None
        return Standing(story.state, story.title, match, back, is_another_wordings=key not in matches)

    return {key: standing(key, story) for key, story in found.items()}
