"""An item as HTML, for annotators and for editors."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlencode

import streamlit as st

from chtrumor_core.desk.annotation.items import Item
from chtrumor_core.desk.annotation.suggestions import Guess
from chtrumor_core.phrasing import counted
from chtrumor_core.records.conversations import is_reply
from chtrumor_core.records.posts import Post, Question, Veracity
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.shared.labelling import answer_word
from chtrumor_core.ui.shared.markup import chip, escape, quiet, with_links
from chtrumor_core.ui.shared.palette import ACCENT, CAUTION
from chtrumor_core.ui.shared.posts import byline, post_body, post_facts, trained_on_chip

_REPLIES_SHOWN, _REPLIES_FOLDED = 5, 100


def add_styles() -> None:
    st.html(Path(__file__).with_name("style.css"))


def item_html(item: Item, chips: list[str]) -> str:
    """The post in its context, then `chips`, then the comments on it."""
    post, source = item.post, item.thread.source
    before, after, facts = "", "", post_facts(post)
    if post.id != source.id:
        before = _context("The claim, in the source post", source)
        if item.parent and item.parent.id != source.id:
            before += _context("In reply to", item.parent)
        elif post.parent_id and not item.parent:
            facts.append(chip("parent missing", hint="The post that it answers has not been imported"))
    elif is_reply(post):
        facts.append(chip("a reply", hint="The post that it answers has not been imported"))
    elif item.question is Question.STANCE:
        facts.append(chip("source post", hint="It makes the claim itself"))
    if item.question is Question.VERACITY and (replies := item.thread.replies):
        after = "".join(_context("Reply", reply) for reply in replies[:_REPLIES_SHOWN])
        after += _folded(replies[_REPLIES_SHOWN:])
    comments = "".join(_comment(one.annotator, one.comment or "") for one in item.comments)
    asked = f'<div class="asked">{post_body(post, dim_handles=bool(before))}{byline(facts)}</div>'
    said = f'<div class="chips">{"".join(chips)}</div><div class="comments">{comments}</div>'
    return f'<div class="item">{before}{asked}{said}{after}</div>'


def guess_chips(guess: Guess | None) -> list[str]:
    if guess is None:
        return []
    words = f"{answer_word(guess.value)} {guess.probability:.0%}" if guess.value else "no verdict"
    hint = "The model's suggestion" if guess.value else "The model has too little to go on, or is unsure"
    if guess.value in list(Veracity):
        words, hint = f"the rumour leans {words}", "A reading of the replies, not a fact-check"
    suggestion = chip(f"Model: {words}", hint=hint, tint=ACCENT)
    return [suggestion, trained_on_chip()] if guess.trained_on else [suggestion]


def flag_chip(name: str) -> str:
    return chip(f"Flagged by {name}", hint="For an editor to look at", outline=True, tint=CAUTION)


def page_link(page: str, label: str, stream: Stream, **parameters: str) -> str:
    """Links to another page in a new tab, so that the annotator keeps their place."""
    address = f"./{page}?{urlencode({'stream': stream.name, **parameters})}"
    return f'<a href="{escape(address)}" target="_blank">{escape(label)}</a>'


def _comment(name: str, text: str) -> str:
    return f'<div class="post-text comment"><b>{escape(name)}:</b> {with_links(text)}</div>'


def _folded(replies: Sequence[Post]) -> str:
    if not replies:
        return ""
    inside = "".join(_context("Reply", reply) for reply in replies[:_REPLIES_FOLDED])
    if len(replies) > _REPLIES_FOLDED:
        inside += quiet(f"and {len(replies) - _REPLIES_FOLDED:,} more")
    summary = counted(len(replies), "more reply", "more replies")
    return f'<details><summary>{summary}</summary><div class="item">{inside}</div></details>'


def _context(title: str, post: Post) -> str:
    author = f" · @{post.author}" if post.author else ""
    heading = f'<div class="quiet small">{escape(title + author)}</div>'
    return f'<div class="context">{heading}{post_body(post, dim_handles=is_reply(post))}</div>'
