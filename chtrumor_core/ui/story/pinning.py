"""The button that pins evidence, and the list of what is pinned."""

from dataclasses import dataclass

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.stories import evidence
from chtrumor_core.records.evidence import Exhibit, Kind, Pin
from chtrumor_core.store import Store
from chtrumor_core.ui.claim.notes import signature
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.markup import chip, escape, link, show_note
from chtrumor_core.ui.shared.posts import byline, folded_body
from chtrumor_core.ui.shared.roles import may
from chtrumor_core.ui.shell.frame import errors_shown


@dataclass(frozen=True, slots=True)
class Pinboard:
    store: Store
    story_id: int
    pins: list[Pin]

    def row(self, html: str, exhibit: Exhibit, claim_id: int | None = None, place: str = "") -> None:
        with st.container(horizontal=True, wrap=False, key=f"reply-exhibit{place}-{exhibit.key}"):
            st.html(html)
            self.button(exhibit, claim_id, place)

    def button(self, exhibit: Exhibit, claim_id: int | None = None, place: str = "") -> None:
        """Draws Pin or Unpin. They are two buttons, so that a click that arrives twice can't undo itself."""
        if any(one.key == exhibit.key for one in self.pins):
            self.unpin_button(exhibit.key, place)
        elif may(Right.TRIAGE):
            pinned = self.store, self.story_id, exhibit, annotator(), claim_id
            pin = errors_shown()(evidence.pin)
            st.button(
                "Pin", key=f"pin{place}-{exhibit.key}", type="tertiary", on_click=pin, args=pinned, width=48
            )

    def unpin_button(self, key: str, place: str) -> None:
        if may(Right.TRIAGE):
            unpin, unpinned = errors_shown()(evidence.unpin), (self.store, self.story_id, key, annotator())
            st.button(
                "Unpin", key=f"unpin{place}-{key}", type="tertiary", on_click=unpin, args=unpinned, width=48
            )


def pinned_list(board: Pinboard) -> None:
    if not board.pins:
        show_note("Nothing is pinned yet. A draft of the check holds only what you write or pin.")
    for pin in board.pins:
        with st.container(horizontal=True, wrap=False, key=f"reply-pinned-{pin.key}"):
            kind = chip(pin.exhibit.kind.capitalize(), outline=True)
            st.html(_exhibit_html(board.store, pin.exhibit) + byline([kind, *signature(pin.by, pin.at)]))
            board.unpin_button(pin.key, "-listed")


def _exhibit_html(store: Store, exhibit: Exhibit) -> str:
    if exhibit.post and exhibit.kind is not Kind.ACCOUNT:
        return folded_body(store, exhibit.post)
    name = f"@{exhibit.post.author}: " if exhibit.post and exhibit.post.author else ""
    address = f" {link(exhibit.url, exhibit.url)}" if exhibit.url else ""
    return f'<div class="post-text">{escape(name)}{escape(exhibit.text or "")}{address}</div>'
