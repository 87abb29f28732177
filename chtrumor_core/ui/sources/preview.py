"""Shows how an upload reads, and lets the user choose a table's columns."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from chtrumor_core.posts import Post
from chtrumor_core.readers import ReadOptions, TablePreview
from chtrumor_core.ui.markup import show_note, show_table
from chtrumor_core.ui.sources.looking import PREVIEW_ROWS, Upload, look_at
from chtrumor_core.ui.times import minute

_FIELDS = {
    "text": "Text",
    "id": "Id",
    "created_at": "Time",
    "author": "Author",
    "parent_id": "Replies to (id)",
    "conversation_id": "Conversation id",
    "check_worthy": "Check-worthy label",
    "stance": "Stance label",
    "veracity": "Veracity label",
    "url": "Link",
}
_DATE_ORDERS = {None: "Work it out", True: "Day first (31/01)", False: "Month first (01/31)"}
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030")
_LONGEST_CELL, _LONGEST_TEXT = 60, 200


def show_posts(posts: Sequence[Post]) -> None:
    rows = [_row(post) for post in posts]
    filled = [name for name in rows[0] if any(row[name] for row in rows)]
    show_note("The first posts, as they will be imported:")
    with st.container(key="read-posts"):
        show_table([{name: row[name] or "" for name in filled} for row in rows])


def _row(post: Post) -> dict[str, str | None]:
    worthy = {True: "check-worthy", False: "not check-worthy", None: None}[post.check_worthy]
    return {
        "Text": _shortened(post.text, _LONGEST_TEXT),
        "Author": post.author,
        "Time (UTC)": minute(post.created_at) if post.created_at else None,
        "Replies to": post.parent_id and _shortened(post.parent_id, _LONGEST_CELL),
        "Labels": ", ".join(filter(None, (worthy, post.stance, post.veracity))),
    }


def column_chooser(upload: Upload, *, expanded: bool) -> ReadOptions:
    with st.expander("The file's columns", expanded=expanded):
        rows, choices = st.container(key="file-rows"), st.container(horizontal=True)
        with st.container(horizontal=True):
            options = _file_settings(upload)
        table = look_at(upload, options, try_reading=False).table
        if table is None:
            return options
        with rows:
            _show_rows(table)
        with choices:
            columns = _changed_columns(table, f"{upload.identity}-{options.sheet}-{options.encoding}")
    return replace(options, columns=columns)


def _file_settings(upload: Upload) -> ReadOptions:
    day_first = st.selectbox(
        "Dates",
        list(_DATE_ORDERS),
        format_func=_DATE_ORDERS.__getitem__,
        key=f"dates-{upload.identity}",
        placeholder=_DATE_ORDERS[None],
        width=200,
    )
    if next(iter(upload.files)).lower().endswith(".xlsx"):
        sheet = st.text_input("Sheet, by name or number", key=f"sheet-{upload.identity}", width=200)
        return ReadOptions(day_first=day_first, sheet=sheet or None)
    encoding = st.selectbox(
        "Encoding, if letters look wrong",
        _ENCODINGS,
        None,
        key=f"encoding-{upload.identity}",
        placeholder="Work it out",
        width=200,
    )
    return ReadOptions(day_first=day_first, encoding=encoding)


def _changed_columns(table: TablePreview, key: str) -> dict[str, str]:
    columns = {}
    for field, label in _FIELDS.items():
        guess, box = table.columns.get(field), f"column-{field}-{key}"
        # Starting empty is what gives a selectbox its clear button.
        if guess:
            st.session_state.setdefault(box, guess)
        chosen = st.selectbox(label, table.headers, None, key=box, placeholder="None", width=200)
        if chosen != guess:
            columns[field] = chosen or ""
    return columns


def _show_rows(table: TablePreview) -> None:
    if rows := [[_shortened(cell, _LONGEST_CELL) for cell in row] for row in table.rows[:PREVIEW_ROWS]]:
        show_table([dict(zip(table.headers, row, strict=True)) for row in rows])


def _shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"
