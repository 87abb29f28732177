"""What people decide about a claim. No model writes any of it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class _Worded(StrEnum):
    @property
    def label(self) -> str:
        return self.value.replace("-", " ").capitalize()


class Status(_Worded):
    """Dismissing a claim says nothing about whether its posts are check-worthy."""

    NEW = "new"
    TO_CHECK = "to-check"
    CHECKING = "checking"
    DONE = "done"
    DISMISSED = "dismissed"


SHORTLIST = (Status.TO_CHECK, Status.CHECKING)
SETTLED = (Status.DONE, Status.DISMISSED)
STARTED = (Status.CHECKING, Status.DONE)  # a quick or bulk decision leaves these alone


class Harm(_Worded):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class Verdict(_Worded):
    FALSE = "false"
    MOSTLY_FALSE = "mostly-false"
    MISLEADING = "misleading"
    MOSTLY_TRUE = "mostly-true"
    TRUE = "true"
    UNPROVEN = "unproven"


class Field(StrEnum):
    """What an event changes. Those before NOTE are fields of `ClaimState`."""

    STATUS = "status"
    OWNER = "owner"
    HARM = "harm"
    STATEMENT = "statement"
    VERDICT = "verdict"
    RATING = "rating"
    PUBLISHED_URL = "published_url"
    NOTE = "note"
    MATCH = "match"  # `new` describes a decision about an earlier fact-check
    STORY = "story"  # `new` says in words what a person did to the claim's story
    PICTURE = "picture"  # `new` says in words that a picture's text was corrected, which decides nothing
    MERGE = "merge"  # `new` is the id of a claim that was merged in, or `old` that of one taken out again


CHECK_FIELDS = (Field.STATEMENT, Field.VERDICT, Field.RATING, Field.PUBLISHED_URL)


@dataclass(frozen=True, slots=True, kw_only=True)
class ClaimState:
    status: Status = Status.NEW
    owner: str | None = None
    harm: Harm | None = None
    statement: str | None = None  # the claim in the newsroom's words
    verdict: Verdict | None = None
    published_url: str | None = None  # the finished fact-check; http(s) only
    verdict_by: str | None = None
    verdict_at: datetime | None = None
    rating: str | None = None  # the verdict's name on the desk's own scale, where that differs

    @property
    def rated(self) -> str | None:
        """The verdict as people read it."""
        return self.verdict and (self.rating or self.verdict.label)

    def clashes_with(self, other: "ClaimState") -> bool:
        """Whether a merge would drop one of the two checks."""
        return any(
            getattr(self, name) and getattr(other, name) and getattr(self, name) != getattr(other, name)
            for name in ("rated", "statement", "published_url")
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Note:
    text: str
    links: tuple[str, ...]  # sources; http(s) only
    by: str
    at: datetime


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """A line in a claim's history."""

    claim_id: int
    field: Field
    old: str | None
    new: str | None
    by: str
    at: datetime
    action: str  # shared by the events of one click or key press
    undoes: str | None = None  # an earlier action
    links: tuple[str, ...] = ()
