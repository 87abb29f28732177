"""A card as HTML. The key bar fills in its status, and brings its tick box and buttons to life."""

from collections.abc import Mapping
from dataclasses import dataclass

from chtrumor_core.conversations import is_reply
from chtrumor_core.desk.denials import Denials
from chtrumor_core.factchecks.records import Match
from chtrumor_core.phrasing import counted
from chtrumor_core.posts import Stance
from chtrumor_core.predictions import two_places
from chtrumor_core.spread import WINDOWS, Period
from chtrumor_core.store.queue_cards import QueueEntry
from chtrumor_core.store.queue_query import Sort
from chtrumor_core.triage import ClaimState, Harm
from chtrumor_core.ui.location import QueueView
from chtrumor_core.ui.markup import chip, escape, quiet
from chtrumor_core.ui.palette import ACCENT, STANCE_COLOURS
from chtrumor_core.ui.posts import byline, post_body, post_facts
from chtrumor_core.ui.queue.deciding import KEYS
from chtrumor_core.ui.queue.denials import denial_chip
from chtrumor_core.ui.scores import score_block, score_chips, why
from chtrumor_core.ui.times import minute

_RATING_CHARACTERS = 28
_REACH_HINT = "Its posts, with their replies, reposts and likes"
_BUTTONS = "".join(f'<button data-key="{key.key}">{key.label}</button>' for key in KEYS)
_TICK_BOX = '<input type="checkbox" class="pick" aria-label="Select">'


@dataclass(frozen=True, slots=True, kw_only=True)
class Card:
    entry: QueueEntry
    period: Period | None  # what the trend line spans
    state: ClaimState
    match: Match | None  # an earlier fact-check
    denials: Mapping[str, Denials]  # by post, for those with replies


def card_face(card: Card, view: QueueView, labels: list[str]) -> str:
    entry, post = card.entry, card.entry.scored.post
    statement = f'<b class="post-text">{escape(card.state.statement)}</b>' if card.state.statement else ""
    facts = ['<span class="mark chip outline"></span>', *post_facts(post), *_model_chips(card), *labels]
    facts += [*_desk_chips(card.state), *why(entry.scored)]
    body = post_body(post, entry.scored.phrases)
    return (
        f'<article class="card" data-item="{escape(post.id)}">'
        f'<div class="rank quiet">{format(entry.rank, ",") if entry.rank else ""}{_TICK_BOX}</div>'
        f"{score_block(entry.scored)}"
        f'<div class="said">{statement}{body}{byline(facts)}{_spread(card, view)}</div>'
        f'<div class="decide">{_BUTTONS}</div></article>'
    )


def _model_chips(card: Card) -> list[str]:
    chips = []
    if is_reply(card.entry.scored.post):
        chips.append(chip("a reply", hint="The post that it answers has not been imported"))
    chips += score_chips(card.entry.scored)
    if denials := card.denials.get(card.entry.scored.post.id):
        chips.append(denial_chip(denials))
    if card.match:
        chips.append(_checked_chip(card.match))
    return chips


def _checked_chip(match: Match) -> str:
    """A suggestion shows no rating: it would read as a verdict on a claim that may be another one."""
    check = match.check
    hint = f"{check.publisher or match.archive}: “{check.claim}”"
    if not match.confirmed:
        return chip("Already checked?", hint=f"{hint} Open the claim to confirm or reject it.", tint=ACCENT)
    rating = f": {check.rating}" if check.rating and len(check.rating) <= _RATING_CHARACTERS else ""
    return chip(f"Already checked{rating}", hint=hint, tint=ACCENT, outline=True)


def _desk_chips(state: ClaimState) -> list[str]:
    chips = []
    if state.owner:
        chips.append(chip(f"Owner: {state.owner}", outline=True))
    if state.harm:
        tint = STANCE_COLOURS[Stance.DENY] if state.harm is Harm.HIGH else ""
        chips.append(chip(f"{state.harm.label} harm", hint="Rated by a person", outline=True, tint=tint))
    if state.verdict:
        chips.append(chip(f"Our verdict: {state.verdict.label}", hint=f"By {state.verdict_by}", outline=True))
    return chips


def _spread(card: Card, view: QueueView) -> str:
    spread, parts = card.entry.spread, []
    if spread.posts > 1 or view.sort is Sort.REACH:
        parts.append(quiet(f"reach {spread.reach:,}", _REACH_HINT))
    if card.period and spread.posts > 1 and spread.trend:
        parts.append(_trend_line(spread.trend, card.period))
    if card.period and spread.growth and view.sort is Sort.GROWTH:
        window = WINDOWS[card.period.window]
        hint = f"Its posts in the stream's last {window}, less those in the {window} before"
        parts.append(quiet(f"growth {spread.growth:+,} in the last {window}", hint))
    if spread.posts == 1:
        return byline(parts) if parts else ""
    summary = f"<b>{spread.posts:,} posts</b>{''.join(parts)}"
    return f'<details class="repeats"><summary>{summary}</summary>{_repeats(card, view)}</details>'


def _trend_line(counts: tuple[int, ...], period: Period) -> str:
    highest = max(counts) or 1
    bars = "".join(f'<i style="height: {count / highest:.0%}"></i>' for count in counts)
    hint = f"Its posts over time, from {minute(period.first)} to {minute(period.last)} UTC"
    return f'<span class="trend" role="img" aria-label="{hint}" title="{hint}">{bars}</span>'


def _repeats(card: Card, view: QueueView) -> str:
    entry, rows = card.entry, []
    for scored, replies in entry.repeats:
        address = escape(view.address("thread", post=scored.post.id))
        thread = [f'<a href="{address}">{counted(replies, "reply", "replies")}</a>'] if replies else []
        facts = [quiet(f"score {two_places(scored.score)}"), *post_facts(scored.post), *thread]
        if denials := card.denials.get(scored.post.id):
            facts.append(denial_chip(denials))
        rows.append(post_body(scored.post) + byline(facts))
    if more := entry.spread.posts - 1 - len(entry.repeats):
        address = escape(view.address("claim", claim=entry.claim_id))
        rows.append(f'<a href="{address}">{counted(more, "more post")}</a>')
    return "".join(f'<div class="repeat">{row}</div>' for row in rows)
