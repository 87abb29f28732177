"""The menu that exports the shortlist and the finished checks."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from typing import BinaryIO

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.claims import handoff
from chtrumor_core.desk.claims.handoff import ShortlistFormat
from chtrumor_core.desk.claims.newsroom import the_newsroom
from chtrumor_core.desk.stories.stories import checks_with_status
from chtrumor_core.phrasing import counted
from chtrumor_core.records.triage import SHORTLIST
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.claim.settings import SETTINGS, name_form
from chtrumor_core.ui.shared.downloads import download
from chtrumor_core.ui.shared.markup import escape, quiet, show_note
from chtrumor_core.ui.shared.roles import allowed
from chtrumor_core.ui.shell.frame import errors_shown

_FORMATS = {
    ShortlistFormat.HTML: "Briefing (HTML)",
    ShortlistFormat.MARKDOWN: "Markdown",
    ShortlistFormat.CSV: "CSV",
    ShortlistFormat.XLSX: "Excel",
}
_WIDTH = 400
_CLAIMS_LINKED = 20


@st.fragment
@errors_shown()
def handoff_menu(store: Store, stream: Stream | None, label: str = "Hand off") -> None:
    """For one stream, or for the whole workspace."""
    key = f"handoff-{stream.id if stream else 'all'}"
    # The menu is filled when it opens, so a closed one costs nothing and an open one is up to date.
    menu = st.popover(label, icon=":material/outbox:", key=key, on_change="rerun")
    if menu.open:
        with menu, st.container(width=_WIDTH, gap="xsmall"):
            if not allowed(Right.EXPORT):
                return
            _shortlist(store, stream, key)
            st.space("xsmall")
            _finished_checks(store, stream, key)


def _shortlist(store: Store, stream: Stream | None, key: str) -> None:
    def write(format: ShortlistFormat, out: BinaryIO) -> None:
        handoff.write_shortlist(handoff.shortlist(store, stream), format, out)

    count = len(checks_with_status(store, SHORTLIST, stream))
    st.html(
        f"<b>Shortlist</b> &nbsp; {quiet(counted(count, 'story', 'stories') + ' to check or being checked')}"
    )
    if not count:
        show_note("Shortlist a story in the Queue, and export it here as a briefing or a spreadsheet.")
        return
    with st.container(horizontal=True, gap="xsmall"):
        for format, name in _FORMATS.items():
            ending = f"shortlist-{datetime.now(UTC).date()}.{format}"
            download(name, partial(write, format), stream, ending, f"{key}-{format}")


def _finished_checks(store: Store, stream: Stream | None, key: str) -> None:
    checks = handoff.finished_checks(store, stream)
    st.html(f"<b>Finished checks</b> &nbsp; {quiet(f'{len(checks.ready):,} ready to publish')}")
    if checks.ready:
        _claim_reviews(store, stream, key)
    elif not checks.left_out:
        show_note("State a claim, give your verdict and mark it done, and export it here as ClaimReview.")
    remarks = [f"Left out {_linked(ids)}: {escape(obstacle)}." for obstacle, ids in checks.left_out.items()]
    if checks.without_link:
        remarks.append(
            f"No link to a published check for {_linked(checks.without_link)}. Google requires one."
        )
    for remark in remarks:
        st.html(f'<div class="small">{remark}</div>')


def _claim_reviews(store: Store, stream: Stream | None, key: str) -> None:
    """The download is offered only once the name is saved, so that it can't overtake the name."""

    def write(out: BinaryIO) -> None:
        handoff.write_checks(handoff.finished_checks(store, stream), the_newsroom(store), out)

    if not (name := the_newsroom(store).name):
        show_note("A ClaimReview names its author. You are asked only once.")
        if name_form(store, f"{key}-newsroom"):
            st.rerun()
        return
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        download("ClaimReview", write, stream, "claimreview.json", f"{key}-checks")
        show_note(f"By {name}")
        st.page_link(SETTINGS, label="Change")


def _linked(claim_ids: Sequence[int]) -> str:
    links = ", ".join(f'<a href="claim?claim={number}">{number}</a>' for number in claim_ids[:_CLAIMS_LINKED])
    more = len(claim_ids) - _CLAIMS_LINKED
    return f"claim{'s' * (len(claim_ids) > 1)} {links}" + f" and {more:,} more" * (more > 0)
