"""What the models say, as plain objects that carry their label names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from chtrumor_core.records.outputs import CLAIM, HARM, OUTPUTS, Output
from chtrumor_core.records.posts import CHECK_WORTHY_FROM, Post, Stance, Veracity

# A longer post is grouped and matched by the sentence that carries its claim.
LONG_POST_CHARACTERS = 500
_DEBUNK_FROM = 0.8  # few sources are debunks, so a bare majority for "deny" is mostly wrong


def two_places(score: float) -> str:
    """Formats a score, rounded down so that nothing shows as 0.50 without having reached it."""
    return f"{int(score * 100) / 100:.2f}"


class CantJudge(StrEnum):
    NOT_ENGLISH = "not English"  # from a model that knows only English
    UNKNOWN_LANGUAGE = "unknown language"
    ONLY_A_LINK = "only a link"
    NO_WORDS = "no words"


@dataclass(frozen=True, slots=True)
class Phrase:
    """`post.text[start:end]`, and about how far it moved the score's log-odds up or down."""

    start: int
    end: int
    contribution: float


@dataclass(frozen=True, slots=True)
class Sentence:
    """`post.text[start:end]`"""

    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class ScoredPost:
    post: Post
    score: float  # 0 to 1
    trained_on: bool  # the model has seen this post's label, so its score proves nothing
    outputs: Mapping[str, float] = field(default_factory=dict)  # those of outputs.py that the model has
    cant_judge: CantJudge | None = None  # why the score means little
    phrases: tuple[Phrase, ...] = ()  # in the text's order
    sentence: Sentence | None = None  # the one that carries the claim
    provisional: bool = False  # the fast ranker gave this score, and the ranker in use will replace it

    @property
    def claim(self) -> float | None:
        return self.outputs.get(CLAIM.name)

    @property
    def harm(self) -> float | None:
        return self.outputs.get(HARM.name)

    @property
    def is_check_worthy(self) -> bool | None:
        """None where the model can't judge."""
        return None if self.cant_judge else self.score >= CHECK_WORTHY_FROM

    @property
    def marks(self) -> list[Output]:
        reached = [one for one in OUTPUTS if self.outputs.get(one.name, 0) >= one.threshold]
        return [] if self.cant_judge else reached


class Abstention(StrEnum):
    """Why a thread got no verdict. Each value completes "No verdict: ..."."""

    NO_REPLIES = "no replies"
    FEW_REPLIES = "too few replies"
    UNSURE = "the model is unsure"
    UNKNOWN_LANGUAGE = "the model doesn't know the source's language"


@dataclass(frozen=True, slots=True)
class PostReading:
    id: str
    parent_id: str | None
    stance: Mapping[Stance, float]
    attention: float  # sums to 1 over the thread
    cant_judge: CantJudge | None = None  # then the post counts for nothing, and its stance is "comment"

    @property
    def likeliest_stance(self) -> Stance:
        return max(self.stance, key=self.stance.__getitem__)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        stance = {Stance(name): chance for name, chance in record["stance"].items()}
        reason = CantJudge(record["cant_judge"]) if record.get("cant_judge") else None
        return cls(record["id"], record["parent_id"], stance, record["attention"], reason)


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

    @property
    def judged_replies(self) -> list[PostReading]:
        return [reply for reply in self.posts[1:] if not reply.cant_judge]

    @property
    def source_denies(self) -> bool:
        """Whether the source post debunks the rumour, which the verdict is still about."""
        return self.posts[0].stance.get(Stance.DENY, 0) >= _DEBUNK_FROM

    @property
    def leaning(self) -> str:
        """The verdict in words. Beside a debunk, a bare "Leans false" would seem to be about the post."""
        if not self.verdict:
            return "No verdict"
        return f"The rumour leans {self.verdict}" if self.source_denies else f"Leans {self.verdict}"

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """The reverse of `dataclasses.asdict`, after a trip through JSON."""
        posts = tuple(map(PostReading.from_record, record["posts"]))
        veracity = {Veracity(name): p for name, p in record["veracity"].items()}
        verdict = Veracity(record["verdict"]) if record["verdict"] else None
        abstention = Abstention(record["abstention"]) if record["abstention"] else None
        return cls(
            record["id"], veracity, verdict, posts, record["left_out"], record["trained_on"], abstention
        )
