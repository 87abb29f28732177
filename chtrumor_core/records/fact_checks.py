"""Fact-checks and matches as plain objects."""

import hashlib
import re
from dataclasses import dataclass
from datetime import date, datetime

from chtrumor_core.records.posts import Post

THIS_DESK = "This desk"  # the publisher of the checks that were finished here


@dataclass(frozen=True, slots=True, kw_only=True)
class FactCheck:
    """One publisher's check of one claim. `None` means unknown."""

    id: str  # as in its file
    claim: str
    title: str | None = None
    publisher: str | None = None
    rating: str | None = None  # in the publisher's own words
    url: str | None = None  # http(s) only
    published: date | None = None
    language: str | None = None
    invented: bool = False  # from the bundled sample: marked wherever shown

    @property
    def is_a_headline(self) -> bool:
        """Whether its claim is only its headline, as in RSS, which may state the rumour or deny it."""
        return self.claim == self.title and not self.rating

    def fingerprint(self) -> str:
        """Returns a hash that ignores the id, title, case, punctuation, rating and date."""
        words = re.findall(r"\w+", self.claim.casefold())
        return hashlib.sha256(repr((words, self.url or self.publisher)).encode()).hexdigest()[:24]


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """A person's word on whether a fact-check is about a claim."""

    confirmed: bool | None  # None takes an earlier decision back
    by: str
    at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Match:
    """A stored fact-check beside a claim: what the matcher suggests, and what people decided."""

    number: int  # the fact-check's, in the workspace
    check: FactCheck
    archive: str
    own_claim_id: int | None = None  # set where it is one of the desk's own finished checks
    score: float | None = None  # None where only a decision links the two
    likely: bool = False
    debunks: bool = False  # the post argues against the claim, instead of spreading it
    is_false: bool = False  # the fact-check rated the claim false
    decision: Decision | None = None

    @property
    def confirmed(self) -> bool:
        return bool(self.decision and self.decision.confirmed)

    @property
    def rejected(self) -> bool:
        return bool(self.decision and self.decision.confirmed is False)

    @property
    def stands(self) -> bool:
        """Whether a card shows it. Only a confirmed match makes the claim "already checked"."""
        return self.confirmed or (self.likely and not self.rejected)

    @property
    def is_known_falsehood(self) -> bool:
        return self.stands and self.is_false and not self.debunks


@dataclass(frozen=True, slots=True)
class Suggestion:
    check: FactCheck
    score: float  # from 0 to 1
    below_threshold: bool
    duplicates: tuple[str, ...] = ()  # the ids of the same fact-check's other copies
    debunks: bool = False  # the post argues against the claim


@dataclass(frozen=True, slots=True)
class MatchedPost:
    post: Post
    matches: tuple[Suggestion, ...]  # best first
