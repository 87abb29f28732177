"""A card as HTML. The key bar fills in its status, and brings its tick box and buttons to life."""

from collections.abc import Mapping
from dataclasses import dataclass

from chtrumor_core.desk.queue.standing import Return, Standing
from chtrumor_core.desk.queue.view import Show
from chtrumor_core.phrasing import counted, first_words
from chtrumor_core.records.conversations import is_reply
from chtrumor_core.records.denials import Denials
from chtrumor_core.records.fact_checks import Match
from chtrumor_core.records.languages import language_name
from chtrumor_core.records.posts import Post, Stance
from chtrumor_core.records.predictions import two_places
from chtrumor_core.records.spread import WINDOWS, Period, Spread
from chtrumor_core.records.triage import ClaimState, Harm
from chtrumor_core.store.queue.cards import QueueEntry
from chtrumor_core.store.queue.query import Sort
from chtrumor_core.ui.queue.deciding import KEYS
from chtrumor_core.ui.queue.denials import denial_chip
from chtrumor_core.ui.shared.location import QueueView
from chtrumor_core.ui.shared.markup import chip, escape, quiet
from chtrumor_core.ui.shared.palette import ACCENT, CAUTION, STANCE_COLOURS
from chtrumor_core.ui.shared.posts import byline, post_body, post_facts
from chtrumor_core.ui.shared.scores import claim_sentence, score_block, score_chips, why
from chtrumor_core.ui.shared.times import minute

_RATING_CHARACTERS = 28
_REACH_HINT = "Its posts, with their replies, reposts and likes"
_BUTTONS = "".join(f'<button data-key="{key.key}">{key.label}</button>' for key in KEYS)
_TICK_BOX = '<input type="checkbox" class="pick" aria-label="Select">'


@dataclass(frozen=True, slots=True, kw_only=True)
class Card:
    entry: QueueEntry
    period: Period | None  # what the trend line spans
    standing: Standing
    denials: Mapping[str, Denials]  # by post, for those with replies


def card_face(card: Card, view: QueueView, labels: list[str], *, can_decide: bool) -> str:
    entry, post = card.entry, card.entry.scored.post
    title = f'<b class="post-text">{escape(card.standing.title)}</b>' if card.standing.title else ""
    facts = ['<span class="mark chip outline"></span>', *post_facts(post), *_model_chips(card), *labels]
    facts += [*desk_chips(card.standing.state), *why(entry.scored)]
    body = post_body(post, entry.scored.phrases, claim_sentence(entry.scored), fold=True)
    return (
        f'<article class="card" data-item="{escape(post.id)}">'
        f'<div class="rank quiet">{format(entry.rank, ",") if entry.rank else ""}{_TICK_BOX}</div>'
        f"{score_block(entry.scored)}"
        f'<div class="said">{return_note(card.standing.back, post)}{title}{body}'
        f"{byline(facts)}{_spread(card, view)}</div>"
        f'<div class="decide">{_BUTTONS * can_decide}</div></article>'
    )


def _model_chips(card: Card) -> list[str]:
    chips = []
    if is_reply(card.entry.scored.post):
        chips.append(chip("a reply", hint="It is shortlisted, or its parent has not been imported"))
    chips += score_chips(card.entry.scored)
    if denials := card.denials.get(card.entry.scored.post.id):
        chips.append(denial_chip(denials))
    if card.standing.match:
        chips.append(_checked_chip(card.standing.match, card.standing.is_another_wordings))
    return chips


def return_note(back: Return | None, shown: Post) -> str:
    if back is None:
        return ""
    cause = counted(back.new_wordings, "new wording") if back.new_wordings else "it has grown sharply"
    mark = chip(f"Back: {cause}", tint=CAUTION) + quiet(f"It was {back.was.label.lower()}.")
    newest = ""
    if back.newest and back.newest.text != shown.text:
        newest = f'<div class="quote">{post_body(back.newest, fold=True)}</div>'
    return f'<div class="back"><div class="chips">{mark}</div>{newest}</div>'


def _checked_chip(match: Match, is_another_wordings: bool) -> str:
    """A suggestion is worded as one, since it may be about another claim."""
    check = match.check
    publisher = check.publisher or match.archive
    rating = first_words(check.rating or "", _RATING_CHARACTERS)
    rated = f"{f'{rating}, by' if rating else 'by'} {first_words(publisher, _RATING_CHARACTERS)}"
    hint = f"{publisher}: “{check.claim}”"
    if match.confirmed:
        return chip(f"Already checked: {rated}", hint=hint, tint=ACCENT, outline=True)
    hint += " This is a suggestion. Open the card to confirm or reject it."
    if is_another_wordings:
        return chip(f"Another wording may be checked: {rated}", hint=hint)
    if match.debunks:
        return chip(f"Seems to dispute a checked claim: {rated}", hint=hint)
    if match.is_false:
        return chip(f"Known falsehood? {rated}", hint=hint, tint=STANCE_COLOURS[Stance.DENY])
    return chip(f"Already checked? {rated}", hint=hint, tint=ACCENT)


def desk_chips(state: ClaimState) -> list[str]:
    chips = []
    if state.owner:
        chips.append(chip(f"Owner: {state.owner}", outline=True))
    if state.harm:
        tint = STANCE_COLOURS[Stance.DENY] if state.harm is Harm.HIGH else ""
        chips.append(chip(f"{state.harm.label} harm", hint="Rated by a person", outline=True, tint=tint))
    if state.verdict:
        chips.append(chip(f"Our verdict: {state.rated}", hint=f"By {state.verdict_by}", outline=True))
    return chips


def _spread(card: Card, view: QueueView) -> str:
    spread = card.entry.spread
    parts = spread_facts(spread) if spread.posts > 1 and view.show is Show.STORIES else []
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


def spread_facts(spread: Spread) -> list[str]:
    facts = [quiet(f"{spread.wordings:,} wordings")] * (spread.wordings > 1)
    if spread.accounts:
        facts.append(quiet(counted(spread.accounts, "account")))
    if len(spread.languages) > 1:
        facts.append(
            quiet(f"{len(spread.languages)} languages", ", ".join(map(language_name, spread.languages)))
        )
    if spread.first_seen:
        facts.append(quiet(f"first seen {minute(spread.first_seen)}", "UTC"))
    return facts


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
        rows.append(post_body(scored.post, (), claim_sentence(scored), fold=True) + byline(facts))
    if more := entry.spread.posts - 1 - len(entry.repeats):
        page = "story" if view.show is Show.STORIES else "claim"
        address = escape(view.address(page, **{page: entry.claim_id}))
        rows.append(f'<a href="{address}">{counted(more, "more post")}</a>')
    return "".join(f'<div class="repeat">{row}</div>' for row in rows)
