"""A story is one rumour in any wording or language. It holds claims, which hold repeats.

People's decisions are stored on claims. A decision on a story is the same decision on each of its claims, so
a claim that joins later is still new, and splitting or merging stories can lose nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from chtrumor_core.records.posts import Post
from chtrumor_core.records.triage import SETTLED, ClaimState, Status

_PRECEDENCE = (Status.NEW, Status.DISMISSED, Status.DONE, Status.TO_CHECK, Status.CHECKING)
_GROWTH_FACTOR, _FEWEST_NEW_POSTS = 2, 5


def has_grown_sharply(posts_then: int, posts_now: int) -> bool:
    return posts_now >= max(_GROWTH_FACTOR * posts_then, posts_then + _FEWEST_NEW_POSTS)


@dataclass(frozen=True)
class Story:
    id: int
    name: str | None
    states: Mapping[int, ClaimState]  # of each of its claims
    has_grown: bool = False  # sharply, since it was dismissed or done
    emptied: frozenset[int] = frozenset()  # claims whose posts have all been deleted

    @cached_property
    def head(self) -> int:
        """The claim whose check stands for the story: work in progress first, then the fullest check."""

        def weight(claim_id: int) -> tuple[int, ...]:
            state = self.states[claim_id]
            filled = map(bool, (state.verdict, state.statement, state.published_url, state.owner, state.harm))
            return _PRECEDENCE.index(state.status), *filled, claim_id not in self.emptied, -claim_id

        return max(self.states, key=weight)

    @property
    def state(self) -> ClaimState:
        return self.states[self.head]

    @property
    def title(self) -> str | None:
        return self.name or self.state.statement

    @cached_property
    def new_wordings(self) -> list[int]:
        """In a story that is dismissed or done, the claims that nobody has decided on."""
        is_settled = self.state.status in SETTLED
        new = (one for one, state in self.states.items() if is_settled and state.status is Status.NEW)
        return [one for one in new if one not in self.emptied]

    @property
    def is_back(self) -> bool:
        return bool(self.new_wordings) or (self.has_grown and self.state.status in SETTLED)

    @property
    def status(self) -> Status:
        return Status.NEW if self.is_back else self.state.status

    def sharing_the_check(self, *, with_new: bool = False) -> list[int]:
        """Returns the head, and the claims that have its status and no conflicting check."""
        statuses = {self.state.status, *[Status.NEW] * (with_new or not self.new_wordings)}
        return [
            claim_id
            for claim_id, state in self.states.items()
            if state.status in statuses and not state.clashes_with(self.state)
        ]

    def checks(self) -> list["Story"]:
        """Splits the story into parts that each share one check. Most stories have one part."""
        parts, left = [], self
        while left.states:
            shared = {claim_id: left.states[claim_id] for claim_id in left.sharing_the_check()}
            parts.append(replace(self, states=shared))
            left = replace(self, states={key: one for key, one in left.states.items() if key not in shared})
        return parts


@dataclass(frozen=True, slots=True)
class GroupedPost:
    """`claim` and `story` are keys that the posts of a group share. A post that is alone has its own."""

    post: Post
    claim: str
    story: str
