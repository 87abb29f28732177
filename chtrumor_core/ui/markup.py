"""Shows users' text as text.

Streamlit reads Markdown in labels, tooltips, messages and tables, so anything that comes from a post, a
file or a name goes through this module, and never into one of those.
"""

import html
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import streamlit as st

from chtrumor_core.writers.links import is_web_address, split_at_links

# Messages mark our commands and settings with backticks. Any others are a user's, like all inside “ ”.
_CODE = re.compile(r"“[^”]*”|`(chtrumor [^`]+|[A-Z]+(?:_[A-Z]+)+|admins = [^`]+)`")
_PLOTLY_SPECIALS = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "%": "&#37;"})


def escape(text: object) -> str:
    # As an entity, a line break survives st.html, which strips common indentation.
    return html.escape(str(text)).replace("\n", "&#10;")


def for_plotly(text: str) -> str:
    """Plotly reads tags, entities, LaTeX and templates, but shows escaped quotes as they are."""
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
    st.html(f'<div class="message {kind}" role="{role}">{_with_code(text)}</div>')


def show_table(rows: Sequence[Mapping[str, object]]) -> None:
    head = "".join(f"<th>{escape(name)}</th>" for name in rows[0])
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row.values())}</tr>" for row in rows)
    st.html(f'<div class="scrolls"><table class="plain"><tr>{head}</tr>{body}</table></div>')


def _with_code(text: str) -> str:
    return _CODE.sub(lambda found: f"<code>{found[1]}</code>" if found[1] else found[0], escape(text))
