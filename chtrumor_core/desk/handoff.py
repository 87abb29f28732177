"""Handing work on: the shortlist for a colleague, and finished checks for the web."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import BinaryIO

from chtrumor_core.desk import claims, triage
from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.fact_checks import Match, best_matches
from chtrumor_core.desk.streams import tidy_name
from chtrumor_core.errors import ModelError
from chtrumor_core.models.folder import ModelFolder, ModelKind
from chtrumor_core.models.library import find_model
from chtrumor_core.store import Store, predictions
from chtrumor_core.store.streams import Stream
from chtrumor_core.triage import SHORTLIST, ClaimState, Harm, Status
from chtrumor_core.writers import briefing, write_table
from chtrumor_core.writers.briefing import BriefedClaim, Briefing, EarlierCheck
from chtrumor_core.writers.claim_review import FinishedCheck, write_claim_reviews

NEWSROOM_VARIABLE = "CHTRUMOR_NEWSROOM"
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
        return [check.claim_id for check in self.ready if not check.url]


def shortlist(store: Store, stream: Stream | None) -> Briefing:
    """The claims to check or being checked, the most harmful first, each with its posts from every stream."""
    ranker, reader = _in_use(ModelKind.RANKER), _in_use(ModelKind.THREAD)
    states = triage.states(store, triage.claims_with_status(store, SHORTLIST, stream))
    matches = best_matches(store, states)
    briefed = [
        _briefed(store, claim_id, state, matches.get(claim_id), ranker, reader)
        for claim_id, state in states.items()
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
        write_table(rows, briefing.SHORTLIST_COLUMNS, "csv" if format is ShortlistFormat.CSV else "xlsx", out)


def finished_checks(store: Store, stream: Stream | None) -> FinishedChecks:
    """Every claim that is done, as a check or with the reason why it is none."""
    ready, left_out = [], defaultdict(list)
    for claim_id, state in triage.states(
        store, triage.claims_with_status(store, [Status.DONE], stream)
    ).items():
        posts = claims.claim_posts(store, claim_id)
        if any(post.invented for post in posts):
            left_out[Obstacle.INVENTED].append(claim_id)
        elif not posts:
            left_out[Obstacle.POSTS_DELETED].append(claim_id)
        elif not state.statement:
            left_out[Obstacle.UNSTATED if state.verdict else Obstacle.UNSTATED_AND_UNDECIDED].append(claim_id)
        elif not state.verdict:
            left_out[Obstacle.UNDECIDED].append(claim_id)
        else:
            check = FinishedCheck(
                claim_id=claim_id,
                statement=state.statement,
                verdict=state.verdict,
                decided_on=state.verdict_at.date() if state.verdict_at else None,
                url=state.published_url,
            )
            ready.append(check)
    return FinishedChecks(ready, dict(left_out))


@needs(Right.EXPORT)
def write_checks(checks: FinishedChecks, newsroom: str, out: BinaryIO) -> None:
    write_claim_reviews(checks.ready, tidy_name(newsroom, "newsroom") if newsroom.strip() else None, out)


def _briefed(
    store: Store,
    claim_id: int,
    state: ClaimState,
    match: Match | None,
    ranker: ModelFolder | None,
    reader: ModelFolder | None,
) -> BriefedClaim:
    posts = claims.claim_posts(store, claim_id)
    ids = [post.id for post in posts]
    with store.reading() as connection:
        scored = predictions.scores_of(connection, ranker.id, ids) if ranker else []
        readings = predictions.readings_of(connection, reader.id, ids) if reader else {}
    return BriefedClaim(
        id=claim_id,
        state=state,
        notes=triage.notes(store, claim_id),
        posts=posts,
        invented=any(post.invented for post in posts),
        earlier=_earlier_check(match) if match else None,
        best_scored=max(scored, key=lambda one: one.score, default=None),
        reading=max(readings.values(), key=lambda one: len(one.posts), default=None),
    )


def _earlier_check(match: Match) -> EarlierCheck:
    check = match.check
    return EarlierCheck(
        claim=check.claim,
        publisher=check.publisher,
        rating=check.rating,
        published=check.published,
        url=check.url,
        invented=check.invented,
        confirmed=match.confirmed,
    )


def _in_use(kind: ModelKind) -> ModelFolder | None:
    try:
        return find_model(kind)
    except ModelError:  # A damaged model must not lock the desk's work in.
        return None


def _described(model: ModelFolder | None) -> str | None:
    return f"{model.id}, on {model.encoder_name}" if model else None
