"""Exports the shortlist for a colleague, and finished checks for the web."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import BinaryIO

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.claims import claims, triage
from chtrumor_core.desk.factchecks.fact_checks import best_matches, best_of
from chtrumor_core.desk.posts.conversation import stream_showing
from chtrumor_core.desk.queue.queue import denial_counts
from chtrumor_core.desk.stories import stories
from chtrumor_core.desk.stories.evidence import pins_of
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.models.catalog.library import model_in_use
from chtrumor_core.models.claims.grouping.wording import Wording
from chtrumor_core.records.denials import Denials
from chtrumor_core.records.newsroom import Newsroom
from chtrumor_core.records.posts import Post
from chtrumor_core.records.stories import Story
from chtrumor_core.records.triage import SHORTLIST, Harm, Status
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.predictions import predictions
from chtrumor_core.store.queue import cards
from chtrumor_core.writers import briefing, write_table
from chtrumor_core.writers.briefing import BriefedClaim, Briefing
from chtrumor_core.writers.claim_review import FinishedCheck, write_claim_reviews

# A claim that nobody has rated may be worse than one that is known to be mild.
_HARM_ORDER = (Harm.HIGH, Harm.MEDIUM, None, Harm.LOW)


class ShortlistFormat(StrEnum):
    HTML = "html"
    MARKDOWN = "md"
    CSV = "csv"
    XLSX = "xlsx"


class Obstacle(StrEnum):
    """Why a finished check can't be published as a ClaimReview."""

    INVENTED = "invented for the sample"
    POSTS_DELETED = "no post is left to show that it is real"
    UNSTATED_AND_UNDECIDED = "no stated claim and no verdict; add both"
    UNSTATED = "no stated claim; put it in your own words"
    UNDECIDED = "no verdict; give one"


@dataclass(frozen=True, slots=True)
class FinishedChecks:
    ready: list[FinishedCheck]
    left_out: dict[Obstacle, list[int]]  # claim ids

    @property
    def without_link(self) -> list[int]:
        return [check.claim_id for check in self.ready if not check.state.published_url]


def shortlist(store: Store, stream: Stream | None) -> Briefing:
    """Returns the claims to check or being checked, the most harmful first, with all their posts."""
    ranker, reader = model_in_use(ModelKind.RANKER), model_in_use(ModelKind.THREAD)
    briefed = [
        _briefed(store, one, ranker, reader, stream)
        for one in stories.checks_with_status(store, SHORTLIST, stream)
    ]
    briefed.sort(
        key=lambda one: (_HARM_ORDER.index(one.state.harm), -one.best_scored.score if one.best_scored else 0)
    )
    return Briefing(
        stream=stream.name if stream else None,
        made_at=datetime.now(UTC),
        claims=briefed,
        ranker=_described(ranker),
        thread_model=_described(reader),
    )


@needs(Right.EXPORT)
def write_shortlist(listed: Briefing, format: ShortlistFormat, out: BinaryIO) -> None:
    if format is ShortlistFormat.HTML:
        briefing.write_html(listed, out)
    elif format is ShortlistFormat.MARKDOWN:
        briefing.write_markdown(listed, out)
    else:
        rows = map(briefing.shortlist_row, listed.claims)
        write_table(rows, briefing.SHORTLIST_COLUMNS, format, out)


def finished_checks(store: Store, stream: Stream | None) -> FinishedChecks:
    """Sorts the claims that are done into those that can be published and those that can't."""
    ready, left_out = [], defaultdict(list)
    for check in stories.checks_with_status(store, [Status.DONE], stream):
        claim_id, state, posts = check.head, check.state, _posts_of(store, check)
        if any(post.invented for post in posts):
            left_out[Obstacle.INVENTED].append(claim_id)
        elif not posts:
            left_out[Obstacle.POSTS_DELETED].append(claim_id)
        elif not state.statement:
            left_out[Obstacle.UNSTATED if state.verdict else Obstacle.UNSTATED_AND_UNDECIDED].append(claim_id)
        elif not state.verdict:
            left_out[Obstacle.UNDECIDED].append(claim_id)
        else:
            ready.append(FinishedCheck(claim_id=claim_id, state=state, pins=pins_of(store, check)))
    return FinishedChecks(ready, dict(left_out))


@needs(Right.EXPORT)
def write_checks(checks: FinishedChecks, newsroom: Newsroom, out: BinaryIO) -> None:
    write_claim_reviews(checks.ready, newsroom, out)


def _posts_of(store: Store, check: Story) -> list[Post]:
    in_order = dict.fromkeys([check.head, *check.states])
    return [post for claim_id in in_order for post in claims.claim_posts(store, claim_id)]


def _briefed(
    store: Store, check: Story, ranker: ModelFolder | None, reader: ModelFolder | None, stream: Stream | None
) -> BriefedClaim:
    posts, match = _posts_of(store, check), best_of(best_matches(store, check.states).values())
    ids = [post.id for post in posts]
    with store.reading() as connection:
        scored = predictions.scores_of(connection, ranker.id, ids) if ranker else []
        readings = predictions.readings_of(connection, reader.id, ids) if reader else {}
        lead = cards.lead_post(connection, ranker.id, stream.id if stream else None, ids) if ranker else None
    posts.sort(key=lambda post: post.id != lead)
    return BriefedClaim(
        id=check.head,
        state=check.state,
        name=check.name,
        notes=triage.notes(store, *check.states),
        posts=posts,
        invented=any(post.invented for post in posts),
        earlier=match,
        best_scored=max(scored, key=lambda one: one.score, default=None),
        reading=max(readings.values(), key=lambda one: len(one.posts), default=None),
        denials=_denials(store, posts[0], reader.id if reader else "", stream) if posts else None,
        reposts=_reposts(posts),
    )


def _denials(store: Store, post: Post, reader_id: str, stream: Stream | None) -> Denials | None:
    """Without a stream, it counts in the newest that holds the post, since a file's labels need a stream."""
    holder = stream or stream_showing(store, post.id)
    return denial_counts(store, holder.id, reader_id, [post.id]).get(post.id) if holder else None


def _reposts(posts: Sequence[Post]) -> int | None:
    """Counts each wording's reposts once, as the card does, because copies carry their original's count."""
    counts = sorted((post.reposts, Wording.of(post).key) for post in posts if post.reposts is not None)
    return sum({wording: count for count, wording in counts}.values()) if counts else None


def _described(model: ModelFolder | None) -> str | None:
    return f"{model.id}, on {model.encoder_name}" if model else None
