"""What the replies say: the split of stances, the best denials and questions, and the links in them."""

from collections import Counter
from collections.abc import Mapping

import streamlit as st

from chtrumor_core.desk.posts.digest import Digest
from chtrumor_core.phrasing import counted
from chtrumor_core.records.posts import Post, Stance, Thread
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.ui.shared.markup import chip, escape, link, quiet
from chtrumor_core.ui.shared.palette import STANCE_COLOURS, STANCE_WORDS
from chtrumor_core.ui.shared.posts import post_body
from chtrumor_core.writers.case_study.wording import STANCE_NOUNS

_REPLIES_SHOWN, _LINKS_SHOWN = 3, 5
_LONGEST_ADDRESS = 60
_MARKS = {Stance.DENY: "✕", Stance.QUERY: "?", Stance.SUPPORT: "✓", Stance.COMMENT: ""}


def digest_panel(thread: Thread, reading: ThreadReading, labels: Mapping[str, Stance]) -> None:
    digest = Digest.of(thread, reading, labels)
    numbers = {post.id: number for number, post in enumerate(thread.posts)}
    columns = {
        title: [_reply(post, numbers[post.id]) for post in digest.best(stance, _REPLIES_SHOWN)]
        for title, stance in (("Denials", Stance.DENY), ("Questions", Stance.QUERY))
    }
    columns["Links in the replies"] = [_link(*cited) for cited in digest.links()[:_LINKS_SHOWN]]
    lists = "".join(
        f"<section><h4>{title}</h4><ul>{''.join(items)}</ul></section>"
        for title, items in columns.items()
        if items
    )
    st.subheader("What the replies say")
    st.html(f'<div class="digest">{_split(digest)}<div class="lists">{lists}</div></div>')


def _split(digest: Digest) -> str:
    counts = {stance: len(digest.by_stance[stance]) for stance in _MARKS}
    parts = "".join(
        f'<i style="flex: {count}; --tint: {STANCE_COLOURS[stance]}"></i>'
        for stance, count in counts.items()
        if count
    )
    chips = [
        chip(f"{mark} {counted(counts[stance], *STANCE_NOUNS[stance])}".strip(), tint=STANCE_COLOURS[stance])
        for stance, mark in _MARKS.items()
        if any(counts.values())
    ]
    notes = ["As the model reads them."] * (sum(counts.values()) > digest.labelled)
    if digest.labelled:
        notes.append(f"{counted(digest.labelled, 'stance is a label', 'stances are labels')}.")
    if digest.unjudged:
        replies = counted(digest.unjudged, "reply is", "replies are")
        notes.append(f"{replies} not counted, because the model can't read the language.")
    return (
        f'<div class="split">{parts}</div><div class="chips">{"".join(chips)}{quiet(" ".join(notes))}</div>'
    )


def _reply(post: Post, number: int) -> str:
    author = f" · @{post.author}" if post.author else ""
    name = f'<div class="quiet small">Reply {number:,}<bdi>{escape(author)}</bdi></div>'
    return f"<li>{name}{post_body(post, dim_handles=True)}</li>"


def _link(address: str, stances: Counter[Stance]) -> str:
    shown = address.partition("://")[2]
    shown = shown[:_LONGEST_ADDRESS] + "…" * (len(shown) > _LONGEST_ADDRESS)
    chips = "".join(
        chip(
            STANCE_WORDS[stance] + f" ({stances[stance]:,})" * (stances[stance] > 1),
            tint=STANCE_COLOURS[stance],
        )
        for stance in _MARKS
        if stances[stance]
    )
    return f'<li class="chips">{link(address, shown)}{chips}</li>'
