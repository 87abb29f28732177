"""Shows how an upload reads, and lets the user choose a table's columns."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import streamlit as st

from chtrumor_core.factchecks.reading import preview_fact_checks, read_fact_checks
from chtrumor_core.phrasing import counted, cut_to
from chtrumor_core.readers import ReadOptions, TablePreview, preview_table, read_posts
from chtrumor_core.readers.pictures.ocr import PictureText
from chtrumor_core.readers.reading import read_start
from chtrumor_core.records.fact_checks import FactCheck
from chtrumor_core.records.phone_numbers import masked
from chtrumor_core.records.posts import Post
from chtrumor_core.ui.shared.markup import show_note, show_table
from chtrumor_core.ui.shared.times import minute
from chtrumor_core.ui.sources.looking import PREVIEW_ROWS, Look, Reader, Upload, look_at

_POST_FIELDS = {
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
_FACT_CHECK_FIELDS = {
    "claim": "Claim",
    "rating": "Rating",
    "url": "Link to the check",
    "published": "Date",
    "publisher": "Publisher",
    "title": "Title",
    "language": "Language",
}
_UNREAD_PICTURE = PictureText("(A picture. Its text is read during the import.)")
# Reading pictures takes a model, which the pages leave to the worker.
_read_posts, _read_start = (
    partial(read, on_picture=lambda picture: (picture.id, _UNREAD_PICTURE))
    for read in (read_posts, read_start)
)
POSTS = Reader("post", preview_table, _read_posts, _read_start, _POST_FIELDS)
FACT_CHECKS = Reader(
    "fact-check", preview_fact_checks, read_fact_checks, read_fact_checks, _FACT_CHECK_FIELDS
)
_DATE_ORDERS = {None: "Work it out", True: "Day first (31/01)", False: "Month first (01/31)"}
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "mac-roman", "shift-jis", "gb18030")
_LONGEST_CELL, _LONGEST_TEXT = 60, 200
_WARNINGS_SHOWN = 5


def show_look(look: Look, reader: Reader, options: ReadOptions) -> None:
    """The format, what is left out, and the first rows as they will be imported."""
    if not look.rows:
        return
    found = counted(look.count, reader.name)
    extent = (
        f"{found} found"
        if look.is_whole
        else f"This preview covers the first {found}. The import reads and counts the rest"
    )
    report = look.report
    rejected = [
        f"{report.rejected_count:,} rejected, such as line {row.line}: {row.reason}."
        for row in report.rejected[:1]
    ]
    show_note(" ".join([*report.overview(), *rejected, f"{extent}."]))
    for warning in report.warnings[:_WARNINGS_SHOWN]:
        show_note(warning.replace("add --day-first or --month-first", "choose their order under Dates"))
    rows = [_row(one, options) if isinstance(one, Post) else _fact_check_row(one) for one in look.rows]
    filled = [name for name in rows[0] if any(row[name] for row in rows)]
    with st.container(key="read-posts"):
        show_table([{name: row[name] or "" for name in filled} for row in rows])


def _fact_check_row(check: FactCheck) -> dict[str, str | None]:
    values = {label: getattr(check, name) for name, label in _FACT_CHECK_FIELDS.items()}
    return {label: value and cut_to(str(value), _LONGEST_TEXT) for label, value in values.items()}


def _row(post: Post, options: ReadOptions) -> dict[str, str | None]:
    worthy = {True: "check-worthy", False: "not check-worthy", None: None}[post.check_worthy]
    return {
        "Text": cut_to(post.text, _LONGEST_TEXT),
        "Author": post.author if options.keep_phone_numbers else masked(post.author or ""),
        "Time (UTC)": minute(post.created_at) if post.created_at else None,
        "Replies to": post.parent_id and cut_to(post.parent_id, _LONGEST_CELL),
        "Labels": ", ".join(filter(None, (worthy, post.stance, post.veracity))),
    }


def column_chooser(upload: Upload, reader: Reader, look: Look, *, expanded: bool) -> ReadOptions:
    with st.expander("The file's columns" if look.table else "Dates and encoding", expanded=expanded):
        rows, choices = st.container(key="file-rows"), st.container(horizontal=True)
        with st.container(horizontal=True):
            options = _file_settings(upload)
        table = look_at(upload, reader, options, try_reading=False).table
        if table is None:
            return options
        with rows:
            _show_rows(table)
        with choices:
            columns = _changed_columns(
                table, reader.fields, f"{upload.identity}-{options.sheet}-{options.encoding}"
            )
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


def _changed_columns(table: TablePreview, fields: Mapping[str, str], key: str) -> dict[str, str]:
    columns = {}
    for field, label in fields.items():
        guess, box = table.columns.get(field), f"column-{field}-{key}"
        # Starting empty is what gives a selectbox its clear button.
        if guess:
            st.session_state.setdefault(box, guess)
        chosen = st.selectbox(label, table.headers, None, key=box, placeholder="None", width=200)
        if chosen != guess:
            columns[field] = chosen or ""
    return columns


def _show_rows(table: TablePreview) -> None:
    if rows := [
        [cut_to(masked(cell) if cell.startswith("+") else cell, _LONGEST_CELL) for cell in row]
        for row in table.rows[:PREVIEW_ROWS]
    ]:
        show_table([dict(zip(table.headers, row, strict=True)) for row in rows])
