"""Shows users' text literally.

Streamlit reads Markdown in labels, tooltips, messages and tables. Text from a post, a file or a name must
therefore go through this module instead.
"""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import streamlit as st

from chtrumor_core.errors import NameNeededError
from chtrumor_core.writers.links import is_web_address, split_at_links

# Backticks around our commands and settings become code. Other backticks, and all inside “ ”, stay literal.
_CODE = re.compile(r"“[^”]*”|`(chtrumor [^`]+|[A-Z]+(?:_[A-Z]+)+|admins = [^`]+)`")
_PLOTLY_SPECIALS = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "%": "&#37;"})


def escape(text: object) -> str:
    # As an entity, a line break survives st.html, which strips common indentation.
    return html.escape(str(text)).replace("\n", "&#10;")


def for_plotly(text: str) -> str:
    """Escapes tags, entities, LaTeX and templates.

    Quotes are left alone, because Plotly shows their escapes.
    """
    return text.translate(_PLOTLY_SPECIALS)


def link(url: str, label: str) -> str:
    if not is_web_address(url):
        return escape(label)
    return f'<a href="{escape(url)}" target="_blank" rel="noopener noreferrer">{escape(label)}</a>'


def with_links(text: str) -> str:
    return "".join(link(part, part) if is_link else escape(part) for part, is_link in split_at_links(text))


def chip(label: str, *, hint: str = "", tint: str = "", outline: bool = False) -> str:
    style = f' style="--tint: {tint}"' if tint else ""
    return f'<span class="chip{" outline" * outline}" title="{escape(hint)}"{style}>{escape(label)}</span>'


def quiet(text: str, hint: str = "") -> str:
    return f'<span class="quiet" title="{escape(hint)}">{escape(text)}</span>'


def show_chips(parts: Iterable[str]) -> None:
    """`parts` are HTML made by this module."""
    st.html(f'<div class="chips">{"".join(parts)}</div>')


def show_note(text: str) -> None:
    st.html(f'<div class="quiet small">{_with_code(text)}</div>')


def show_message(kind: Literal["info", "success", "warning", "error"], text: str) -> None:
    role = "alert" if kind == "error" else "status"
    opens_prompt = " needs-name" * text.endswith(str(NameNeededError()))  # see name_prompt.js
    st.html(f'<div class="message {kind}{opens_prompt}" role="{role}">{_with_code(text)}</div>')


def show_table(rows: Sequence[Mapping[str, object]]) -> None:
    head = "".join(f"<th>{escape(name)}</th>" for name in rows[0])
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row.values())}</tr>" for row in rows)
    st.html(f'<div class="scrolls" tabindex="0"><table class="plain"><tr>{head}</tr>{body}</table></div>')


def show_shaded(corner: str, columns: Sequence[str], rows: Mapping[str, Sequence[tuple[str, float]]]) -> None:
    """Shows a table of cells, each with a text and a share from 0 to 1 that sets its shade."""
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in columns)
    body = "".join(
        f'<tr><th scope="row">{escape(name)}</th>'
        + "".join(f'<td style="--share: {share:.2f}">{escape(text)}</td>' for text, share in cells)
        + "</tr>"
        for name, cells in rows.items()
    )
    st.html(f'<table class="shaded"><tr><th class="quiet">{escape(corner)}</th>{head}</tr>{body}</table>')


def show_confusion(corner: str, names: Sequence[str], counts: Sequence[Sequence[int]]) -> None:
    """Shades each cell by its share of the row, so that the commonest class doesn't dominate."""
    rows = ([(f"{count:,}", count / max(1, sum(row))) for count in row] for row in counts)
    show_shaded(corner, names, dict(zip(names, rows, strict=True)))


def _with_code(text: str) -> str:
    return _CODE.sub(lambda found: f"<code>{found[1]}</code>" if found[1] else found[0], escape(text))
