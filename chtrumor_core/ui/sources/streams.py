"""The workspace's streams, and their exports."""

from functools import partial

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.posts.exporting import (
    ExportFormat,
    GoldFormat,
    export_annotations,
    export_gold,
    export_posts,
    export_remarks,
)
from chtrumor_core.desk.posts.streams import all_streams, post_count
from chtrumor_core.phrasing import counted, day
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.shared.downloads import download
from chtrumor_core.ui.shared.handoff import handoff_menu
from chtrumor_core.ui.shared.markup import escape, quiet, show_note
from chtrumor_core.ui.shared.roles import allowed, lock
from chtrumor_core.ui.shell.frame import QUEUE
from chtrumor_core.ui.sources.stream_settings import delete_dialog, rename_dialog

_PER_PAGE = 10
_FORMATS = {ExportFormat.CSV: "CSV", ExportFormat.XLSX: "Excel", ExportFormat.JSONL: "JSON lines"}
_GOLD_FORMATS = {
    GoldFormat.CHECKTHAT: ("CheckThat! TSV", "checkthat.tsv"),
    GoldFormat.RUMOUREVAL: ("RumourEval key", "key.json"),
}


def stream_list(store: Store) -> None:
    streams = all_streams(store)
    if not streams:
        show_note("There are no streams yet. Upload posts, or open the sample or a public set.")
        return
    for stream in _one_page(streams):
        with st.container(
            border=True, horizontal=True, vertical_alignment="center", key=f"stream-{stream.id}"
        ):
            size = counted(post_count(store, stream.id), "post")
            st.html(
                f"<b>{escape(stream.name)}</b> &nbsp; {quiet(f'{size} · since {day(stream.created_at)}')}"
            )
            st.page_link(QUEUE, label="Open", query_params={"stream": stream.name})
            if st.button("Rename", key=f"rename-{stream.id}", type="tertiary", **lock(Right.ORGANISE)):
                rename_dialog(store, stream)
            if st.button("Delete", key=f"delete-{stream.id}", type="tertiary", **lock(Right.DELETE)):
                delete_dialog(store, stream)
            _export_menu(store, stream, "Export")
            with st.container(width="content"):  # Otherwise the fragment takes half of the row.
                handoff_menu(store, stream)
    with st.container(horizontal=True):
        _export_menu(store, None, "Export the whole workspace")
        with st.container(width="content"):
            handoff_menu(store, None, "Hand off from every stream")


def _one_page(streams: list[Stream]) -> list[Stream]:
    if len(streams) <= _PER_PAGE:
        return streams
    with st.container(horizontal=True, vertical_alignment="center"):
        hint = f"Search {len(streams):,} streams"
        wanted = st.text_input("Find a stream", placeholder=hint, label_visibility="collapsed", width=300)
        found = [stream for stream in streams if wanted.strip().casefold() in stream.name.casefold()]
        pages = -(-len(found) // _PER_PAGE)
        number = st.pagination(pages, key=f"streams-page-{pages}") if pages > 1 else 1
    if not found:
        show_note("No stream has that in its name.")
    return found[(number - 1) * _PER_PAGE : number * _PER_PAGE]


def _export_menu(store: Store, stream: Stream | None, label: str) -> None:
    key = f"export-{stream.id if stream else 'all'}"
    with st.popover(label, icon=":material/download:", key=key):
        if not allowed(Right.EXPORT):
            return
        parts = (
            ("posts", export_posts, "Posts, with current labels and scores"),
            ("annotations", export_annotations, "Annotations: who labelled what, and when"),
            ("remarks", export_remarks, "Comments, flags and skips"),
        )
        for what, exporter, title in parts:
            st.caption(title)
            with st.container(horizontal=True):
                for format, name in _FORMATS.items():
                    write = partial(exporter, store, stream, format)
                    download(name, write, stream, f"{what}.{format}", f"{key}-{what}-{format}")
        st.caption("Current labels, as a shared task's gold file")
        with st.container(horizontal=True):
            for gold, (name, ending) in _GOLD_FORMATS.items():
                download(name, partial(export_gold, store, stream, gold), stream, ending, f"{key}-{gold}")
