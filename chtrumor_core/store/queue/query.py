"""What the Queue can be asked for, and its filters as SQL."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, and_, bindparam, exists, func, or_, select, true

from chtrumor_core.records.outputs import Output
from chtrumor_core.records.posts import Question
from chtrumor_core.records.triage import Status
from chtrumor_core.store.annotation.annotations import has_answer
from chtrumor_core.store.claims.triage_tables import triage_states
from chtrumor_core.store.engine.statements import lowered_for_like, unindexed
from chtrumor_core.store.factchecks.fact_checks import already_checked
from chtrumor_core.store.predictions.predictions import IS_CHECK_WORTHY, is_marked
from chtrumor_core.store.queue.tables import sources
from chtrumor_core.store.stories.coming_back import GROWN
from chtrumor_core.store.tables import posts, scores, threads

NOBODY = ""  # as an owner

_TERM = re.compile(r'["“„]([^"“”]+)["”“]|(\S+)')
# Far more than anyone types, and within what a database takes.
_LONGEST_SEARCH = 300


class Sort(StrEnum):
    SCORE = "score"
    REACH = "reach"
    GROWTH = "growth"
    NEWEST = "newest"
    DENIALS = "denials"


@dataclass(frozen=True, slots=True, kw_only=True)
class QueueQuery:
    stream_id: int
    model_id: str
    grouped: bool = False  # a card for each claim, which is listed if one of its posts passes every filter
    by_story: bool = False  # with `grouped`, a card for each story instead
    sort: Sort = Sort.SCORE

    search: str = ""  # every word or "phrase", in the source or in one reply: its text, author or id
    has_replies: bool = False
    check_worthy: bool = False
    marked: tuple[Output, ...] = ()
    unlabelled: bool = False
    since: datetime | None = None
    before: datetime | None = None
    language: str | None = None

    # The desk turns these into `since` and `among` when it makes a listing.
    latest: timedelta | None = None  # a stretch that ends with the stream's last post
    denial_share: float = 0  # at least this share of a post's replies deny it
    thread_model_id: str = ""
    known_false: bool = False  # it spreads a claim that was rated false
    among: frozenset[int] | None = None  # post numbers

    statuses: frozenset[Status] = frozenset(Status)
    owner: str | None = None
    already_checked: bool | None = None

    # These keep a list still while it is being read.
    scored_up_to: int | None = None  # leaves out later scores
    joined_up_to: int | None = None  # likewise for posts that join with a score from another stream

    @property
    def counts_denials(self) -> bool:
        return self.sort is Sort.DENIALS or self.denial_share > 0

    def dates(self, time: ColumnElement[datetime]) -> list[ColumnElement[bool]]:
        since = [time >= self.since] if self.since else []
        return [*since, time < self.before] if self.before else since

    def unfiltered(self) -> "QueueQuery":
        """Returns a query for all the cards of the same moment, by score."""
        kept = ("stream_id", "model_id", "grouped", "by_story", "scored_up_to", "joined_up_to")
        return QueueQuery(**{name: getattr(self, name) for name in kept})


def held(query: QueueQuery) -> list[ColumnElement[bool]]:
    """Conditions on `sources` and their `scores`. The caller says which index to start from."""
    conditions = [
        unindexed(sources.c.stream_id) == query.stream_id,
        unindexed(scores.c.model_id) == query.model_id,
    ]
    if query.scored_up_to is not None:
        conditions.append(unindexed(scores.c.number) <= query.scored_up_to)
    if query.joined_up_to is not None:
        conditions.append(unindexed(sources.c.position) <= query.joined_up_to)
    return conditions


def post_filter(query: QueueQuery) -> ColumnElement[bool]:
    """Returns the filters on `posts` and their `scores` as one condition."""
    conditions = [is_marked(output) for output in query.marked]
    if query.check_worthy:
        conditions.append(IS_CHECK_WORTHY)
    conditions += query.dates(posts.c.created_at)
    if query.language:
        conditions.append(posts.c.language == query.language)
    if query.among is not None:
        # Written into the statement, since there may be more than a database takes as parameters.
        numbers: Any = bindparam(None, sorted(query.among), expanding=True, literal_execute=True)
        conditions.append(unindexed(posts.c.number).in_(numbers))
    if query.has_replies:
        conditions.append(unindexed(posts.c.id).in_(select(threads.c.id)))
    if query.unlabelled:
        conditions.append(~has_answer(posts.c.id, Question.CHECK_WORTHY, query.stream_id))
    if terms := search_terms(query):
        said = posts.alias()
        says_them = (mentions(said, term) for term in terms)
        conditions.append(exists().where(said.c.thread_id == posts.c.thread_id, *says_them).correlate(posts))
    return and_(true(), *conditions)


def claim_filter(query: QueueQuery, claim_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """Returns the filters on claims as one condition. `claim_id` is null for a post without a claim."""
    conditions: list[ColumnElement[bool]] = []
    if query.statuses != set(Status):
        conditions.append(_has_status(query, claim_id))
    if query.owner == NOBODY:
        conditions.append(~_is_where(claim_id, triage_states.c.owner.is_not(None)))
    elif query.owner is not None:
        conditions.append(_is_where(claim_id, func.lower(triage_states.c.owner) == func.lower(query.owner)))
    if query.already_checked is not None:
        conditions.append(already_checked(claim_id) if query.already_checked else ~already_checked(claim_id))
    return and_(true(), *conditions)


def _has_status(query: QueueQuery, claim_id: ColumnElement[Any]) -> ColumnElement[bool]:
    """Returns the filter on statuses. A claim that has come back by growing also counts as new."""
    listed = triage_states.c.status.in_(sorted(query.statuses))
    if Status.NEW not in query.statuses:
        return _is_where(claim_id, listed)
    return ~_is_where(claim_id, ~listed & triage_states.c.claim_id.not_in(GROWN))


def _is_where(claim_id: ColumnElement[Any], state: ColumnElement[bool]) -> ColumnElement[bool]:
    return and_(claim_id.is_not(None), claim_id.in_(select(triage_states.c.claim_id).where(state)))


def search_terms(query: QueueQuery) -> list[str]:
    return [
        phrase or word for phrase, word in _TERM.findall(query.search[:_LONGEST_SEARCH].replace("\0", ""))
    ]


def folded(term: str) -> str:
    # Phones curl apostrophes and keyboards don't.
    return term.lower().replace("’", "'")


def mentions(said: Any, word: str) -> ColumnElement[bool]:
    """Returns a condition that a post has the word. `said` is the table `posts`, or an alias of it."""
    lowered = folded(word)
    *texts, author = (lowered_for_like(said.c[name], lowered) for name in ("text", "quoted_text", "author"))
    name = lowered.removeprefix("@")
    return or_(
        *(func.replace(text, "’", "'").contains(lowered, autoescape=True) for text in texts),
        and_(func.length(author) == len(name), author.startswith(name, autoescape=True)),
        said.c.id == word,
    )
