"""The menu that exports the shortlist and the finished checks."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from typing import BinaryIO

import streamlit as st

from chtrumor_core.desk import handoff
from chtrumor_core.desk.access import Right
from chtrumor_core.desk.handoff import ShortlistFormat
from chtrumor_core.desk.streams import MAX_NAME_LENGTH
from chtrumor_core.desk.triage import claims_with_status
from chtrumor_core.phrasing import counted
from chtrumor_core.store import Store
from chtrumor_core.store.streams import Stream
from chtrumor_core.triage import SHORTLIST
from chtrumor_core.ui.downloads import download
from chtrumor_core.ui.frame import errors_shown
from chtrumor_core.ui.markup import escape, quiet, show_note
from chtrumor_core.ui.roles import allowed

_FORMATS = {
    ShortlistFormat.HTML: "Briefing (HTML)",
    ShortlistFormat.MARKDOWN: "Markdown",
    ShortlistFormat.CSV: "CSV",
    ShortlistFormat.XLSX: "Excel",
}
_WIDTH = 400
_CLAIMS_LINKED = 20
_NEWSROOM = "newsroom"


@st.fragment
@errors_shown()
def handoff_menu(store: Store, stream: Stream | None, label: str = "Hand off") -> None:
    """For one stream, or for the whole workspace."""
    key = f"handoff-{stream.id if stream else 'all'}"
    # Filled on opening: it costs a closed menu nothing, and counts what was shortlisted a moment ago.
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

    count = len(claims_with_status(store, SHORTLIST, stream))
    st.html(f"<b>Shortlist</b> &nbsp; {quiet(counted(count, 'claim') + ' to check or being checked')}")
    if not count:
        show_note("Shortlist a claim in the Queue, and export it here as a briefing or a spreadsheet.")
        return
    with st.container(horizontal=True, gap="xsmall"):
        for format, name in _FORMATS.items():
            ending = f"shortlist-{datetime.now(UTC).date()}.{format}"
            download(name, partial(write, format), stream, ending, f"{key}-{format}")


def _finished_checks(store: Store, stream: Stream | None, key: str) -> None:
    checks = handoff.finished_checks(store, stream)
    st.html(f"<b>Finished checks</b> &nbsp; {quiet(f'{len(checks.ready):,} ready to publish')}")
    if checks.ready:
        # The button's callable runs later, in another thread, and must see the name as last typed.
        remembered = st.session_state.setdefault(
            _NEWSROOM, {"name": os.environ.get(handoff.NEWSROOM_VARIABLE, "")}
        )

        def write(out: BinaryIO) -> None:
            handoff.write_checks(handoff.finished_checks(store, stream), remembered["name"], out)

        with st.container(horizontal=True, gap="xsmall", vertical_alignment="bottom"):
            remembered["name"] = st.text_input(
                "Your newsroom, as their author",
                remembered["name"],
                max_chars=MAX_NAME_LENGTH,
                key=f"{key}-name",
            )
            download("ClaimReview", write, stream, "claimreview.json", f"{key}-checks")
    elif not checks.left_out:
        show_note("State a claim, give your verdict and mark it done, and export it here as ClaimReview.")
    remarks = [f"Left out {_linked(ids)}: {escape(obstacle)}." for obstacle, ids in checks.left_out.items()]
    if checks.without_link:
        remarks.append(
            f"No link to a published check for {_linked(checks.without_link)}. Google requires one."
        )
    for remark in remarks:
        st.html(f'<div class="small">{remark}</div>')


def _linked(claim_ids: Sequence[int]) -> str:
    links = ", ".join(f'<a href="claim?claim={number}">{number}</a>' for number in claim_ids[:_CLAIMS_LINKED])
    more = len(claim_ids) - _CLAIMS_LINKED
    return f"claim{'s' * (len(claim_ids) > 1)} {links}" + f" and {more:,} more" * (more > 0)
