"""Uploading or pasting posts."""

import io
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import streamlit as st

from chtrumor_core.desk.background import submit_upload
from chtrumor_core.desk.posts.importing import stream_name_for
from chtrumor_core.desk.posts.streams import MAX_NAME_LENGTH
from chtrumor_core.readers import ColumnsError, IdsOnlyError, ReadOptions
from chtrumor_core.records.phone_numbers import masked
from chtrumor_core.store import Store
from chtrumor_core.ui.live import offer_to_fetch_ids
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shell.frame import errors_shown
from chtrumor_core.ui.sources.imports import watch
from chtrumor_core.ui.sources.looking import Upload, look_at
from chtrumor_core.ui.sources.preview import POSTS, column_chooser, show_look

_ROUND = "upload-round"


def upload_panel(store: Store) -> None:
    # A new key is the only way to empty an uploader.
    chosen = st.file_uploader(
        "A chat export; screenshots; CSV, Excel, JSON or text from any usual tool; or an archive of threads",
        accept_multiple_files=True,
        key=f"upload-{st.session_state.get(_ROUND, 0)}",
    )
    if not chosen:
        return
    files: dict[str, BinaryIO] = {}
    for file in chosen:
        files[f"{len(files)}-{file.name}" if file.name in files else file.name] = file
    upload = Upload(files, "".join(file.file_id for file in chosen))
    name, options = stream_name_for(Path(chosen[0].name)), ReadOptions()

    look = look_at(upload, POSTS, options)
    # The question belongs above the columns, but depends on what is chosen there.
    question = st.empty()
    has_unclear_dates = any("--day-first" in warning for warning in look.report.warnings)
    is_clear = (bool(look.rows) and not has_unclear_dates) or isinstance(look.fault, IdsOnlyError)
    options = column_chooser(
        upload, POSTS, look, expanded=has_unclear_dates or bool(look.table and not is_clear)
    )
    look = look_at(upload, POSTS, options)
    if isinstance(look.fault, ColumnsError) and look.fault.headers and not look.table:
        label, key = "Which field holds the posts' text?", f"field-{upload.identity}"
        if not (field := question.selectbox(label, look.fault.headers, None, key=key, width=320)):
            return
        options = replace(options, columns={"text": field})
        look = look_at(upload, POSTS, options)
    if isinstance(look.fault, IdsOnlyError):
        offer_to_fetch_ids(store, look.fault.ids, name)
    elif isinstance(look.fault, ColumnsError) and look.table:
        with question:
            show_message("warning", "Which column holds the posts' text? Choose it below.")
    elif look.fault:
        show_message("error", str(look.fault))
    else:
        is_chat = not look.table and (
            upload.is_large or any("WhatsApp" in name for name in look.report.formats)
        )
        if is_chat or any(masked(post.author) != post.author for post in look.rows if post.author):
            hint = "Otherwise only a sender's country code and last three digits are stored."
            keep = st.checkbox("Keep senders' phone numbers", key=f"phones-{upload.identity}", help=hint)
            options = replace(options, keep_phone_numbers=keep)
        show_look(look, POSTS, options)
        if (stream := _chosen_stream(name, upload.identity)) is not None:
            _submit(store, files, stream, options)


def paste_panel(store: Store) -> None:
    text = st.text_area(
        "A post on each line, or rows copied from a spreadsheet",
        key=f"paste-{st.session_state.get(_ROUND, 0)}",
    )
    if (stream := _chosen_stream("Pasted posts", "pasted")) is None:
        return
    if text.strip():
        _submit(store, {"pasted.txt": io.BytesIO(text.encode())}, stream, ReadOptions())
    else:
        show_message("warning", "Paste some posts into the box first.")


def _chosen_stream(name: str, key: str) -> str | None:
    """None until the button is clicked."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "A new name makes a new stream; an existing one is added to."
        stream = st.text_input("Into the stream", name, MAX_NAME_LENGTH, f"name-{key}", help=hint, width=320)
        return stream if st.button("Import and rank", type="primary", key=f"import-{key}") else None


@errors_shown()
def _submit(store: Store, files: Mapping[str, BinaryIO], stream: str, options: ReadOptions) -> None:
    watch(submit_upload(store, files, stream, options))
    st.session_state[_ROUND] = st.session_state.get(_ROUND, 0) + 1
    st.rerun()
