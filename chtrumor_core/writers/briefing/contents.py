"""What a briefing holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from chtrumor_core.records.denials import Denials
from chtrumor_core.records.fact_checks import Match
from chtrumor_core.records.posts import Post, Stance
from chtrumor_core.records.predictions import ScoredPost, ThreadReading
from chtrumor_core.records.triage import ClaimState, Note


@dataclass(frozen=True, slots=True, kw_only=True)
class BriefedClaim:
    id: int
    state: ClaimState
    name: str | None = None  # that the desk gave the story
    notes: Sequence[Note] = ()
    posts: Sequence[Post] = ()  # the one on the Queue's card first; none once all are deleted
    invented: bool = False
    earlier: Match | None = None  # an earlier fact-check
    best_scored: ScoredPost | None = None
    reading: ThreadReading | None = None  # of the claim's longest thread
    denials: Denials | None = None  # under the first of `posts`
    reposts: int | None = None

    @property
    def times(self) -> list[datetime]:
        return sorted(post.created_at for post in self.posts if post.created_at)

    @property
    def reply_stances(self) -> Counter[Stance]:
        return Counter(
            reply.likeliest_stance for reply in (self.reading.judged_replies if self.reading else ())
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Briefing:
    stream: str | None  # None for the whole workspace
    made_at: datetime
    claims: Sequence[BriefedClaim]
    ranker: str | None = None  # the models in use, each with its encoder
    thread_model: str | None = None
