"""A post's score as HTML: the figure, the model's remarks, and why it scored so."""

from chtrumor_core.records.outputs import CLAIM, OUTPUTS
from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import ScoredPost, Sentence, two_places
from chtrumor_core.ui.shared.markup import chip, escape, quiet
from chtrumor_core.ui.shared.palette import CAUTION
from chtrumor_core.ui.shared.posts import byline, post_body, post_facts, trained_on_chip

_SCORE_HINT = (
    "The model's estimate that this deserves a fact-check. It says nothing about whether it is true."
)
_PHRASE_HINT = "About how far each phrase moved the score, in log-odds. Words are read in context."
PROVISIONAL_HINT = (
    "The fast ranker scores a large stream first. The ranker in use then rescores it from the top."
)
_LONGEST_PHRASE = 60
_HIGHLIGHT_FROM = 0.2


def claim_sentence(scored: ScoredPost) -> Sentence | None:
    """The sentence to highlight. The ranker names one for every post, also for one that claims nothing."""
    return scored.sentence if scored.score >= _HIGHLIGHT_FROM or CLAIM in scored.marks else None


def score_block(scored: ScoredPost) -> str:
    word = {True: "check-worthy", False: "", None: "can't judge"}[scored.is_check_worthy]
    shown = f"<b>{'≈' * scored.provisional}{two_places(scored.score)}</b>" + (
        f"<small>{word}</small>" if word else ""
    )
    kind = "worthy" if scored.is_check_worthy else "quiet"
    return f'<div class="score {kind}" title="{escape(_SCORE_HINT)}">{shown}</div>'


def score_chips(scored: ScoredPost) -> list[str]:
    chips = [trained_on_chip()] if scored.trained_on else []
    if scored.provisional:
        chips.append(chip("provisional score", hint=PROVISIONAL_HINT))
    if scored.cant_judge:
        chips.append(
            chip(scored.cant_judge, hint="The model can't read this post, so its score means little")
        )
    warnings = [mark for mark in scored.marks if mark.warning]
    return chips + [chip(mark.label.lower(), hint=mark.warning, tint=CAUTION) for mark in warnings]


def why(scored: ScoredPost) -> list[str]:
    """Returns the "Why?" part of a byline.

    While it is open, the style sheet highlights the post's phrases.
    """
    parts = []
    for phrase in sorted(scored.phrases, key=lambda phrase: -phrase.contribution):
        words = " ".join(scored.post.text[phrase.start : phrase.end].split())
        words = words if len(words) <= _LONGEST_PHRASE else f"{words[: _LONGEST_PHRASE - 1]}…"
        kind, arrow = ("raises", "▲") if phrase.contribution > 0 else ("lowers", "▼")
        parts.append(
            f'<span title="{_PHRASE_HINT}"><mark class="{kind}"><bdi>{escape(words)}</bdi></mark> '
            f"{arrow}&nbsp;{phrase.contribution:+.2f}</span>"
        )
    # A low chance of a warning is left out, since it would read as an all-clear.
    shown = [
        one for one in OUTPUTS if one.name in scored.outputs and (one in scored.marks or not one.warning)
    ]
    parts += [quiet(f"{one.label}: {scored.outputs[one.name]:.0%}") for one in shown]
    if not parts or scored.cant_judge:
        return []
    listed = f'<div class="chips">{"".join(parts)}</div>'
    return [f'<details class="why"><summary title="Why this score">Why?</summary>{listed}</details>']


def source_html(post: Post, scored: ScoredPost | None) -> str:
    """A post at the top of a page."""
    body = post_body(post, scored.phrases, claim_sentence(scored)) if scored else post_body(post)
    return f'<div class="source">{body}{byline([*post_facts(post), *(why(scored) if scored else ())])}</div>'


def score_line(scored: ScoredPost | None) -> list[str]:
    return (
        [quiet("Score"), score_block(scored), *score_chips(scored)] if scored else [quiet("Not scored yet")]
    )
