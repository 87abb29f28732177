"""What the models say, as plain objects that carry their label names."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from chtrumor_core.posts import Post, Stance, Veracity

CLAIM_FROM = 0.5
HARMFUL_FROM = 0.25  # under a tenth of posts are harmful, so few ever reach even odds


def two_places(score: float) -> str:
    """Rounded down, so that nothing shows as 0.50 without having reached it."""
    return f"{int(score * 100) / 100:.2f}"


class CantJudge(StrEnum):
    NOT_ENGLISH = "not English"
    ONLY_A_LINK = "only a link"
    NO_WORDS = "no words"


@dataclass(frozen=True, slots=True)
class Phrase:
    """`post.text[start:end]`, and about how far it moved the score's log-odds up or down."""

    start: int
    end: int
    contribution: float


@dataclass(frozen=True, slots=True)
class ScoredPost:
    post: Post
    score: float  # 0 to 1
    trained_on: bool  # the model has seen this post's label, so its score proves nothing
    claim: float | None = None  # the chance that it makes a factual claim, if the model has that output
    harm: float | None = None  # likewise, that it is harmful
    cant_judge: CantJudge | None = None  # why the score means little
    phrases: tuple[Phrase, ...] = ()  # in the text's order


class Abstention(StrEnum):
    """Why a thread got no verdict. Each value completes "No verdict: ..."."""

    NO_REPLIES = "no replies"
    FEW_REPLIES = "too few replies"
    UNSURE = "the model is unsure"


@dataclass(frozen=True, slots=True)
class PostReading:
    id: str
    parent_id: str | None
    stance: Mapping[Stance, float]
    attention: float  # sums to 1 over the thread

    @property
    def likeliest_stance(self) -> Stance:
        return max(self.stance, key=self.stance.__getitem__)


@dataclass(frozen=True, slots=True)
class ThreadReading:
    id: str
    veracity: Mapping[Veracity, float]
    verdict: Veracity | None  # None when the model abstains
    posts: tuple[PostReading, ...]  # the source first
    left_out: int = 0  # the latest replies, past the model's limit
    trained_on: bool = False
    abstention: Abstention | None = None  # why there is no verdict

    @property
    def likeliest_veracity(self) -> Veracity:
        return max(self.veracity, key=self.veracity.__getitem__)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """The reverse of `dataclasses.asdict`, after a trip through JSON."""
        posts = tuple(
            PostReading(**{**post, "stance": {Stance(name): p for name, p in post["stance"].items()}})
            for post in record["posts"]
        )
        veracity = {Veracity(name): p for name, p in record["veracity"].items()}
        verdict = Veracity(record["verdict"]) if record["verdict"] else None
        abstention = Abstention(record["abstention"]) if record.get("abstention") else None
        return cls(
            record["id"], veracity, verdict, posts, record["left_out"], record["trained_on"], abstention
        )
