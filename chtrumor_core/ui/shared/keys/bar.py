"""The server's half of the key bar."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import streamlit as st

from chtrumor_core.ui.shared.components import script
from chtrumor_core.ui.shared.keys.outbox import receipts_for

TURN = "turn"  # a command's value when the cursor has left the page; its one item is the page to show
_RETURN = "return-to"

_component = st.components.v2.component(
    "key_bar",
    js=script("shared/keys/outbox.js", "shared/keys/bar.js"),
    css=Path(__file__).with_name("bar.css").read_text(encoding="utf-8"),
)


@dataclass(frozen=True, slots=True)
class Key:
    key: str  # a lower-case letter or a digit; J, K, X, A, O, U and Streamlit's C and R are taken
    value: str
    label: str


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    page: int
    caption: str  # shown in the bar when the cursor gets there before the page does


def return_to(item_id: str) -> None:
    """Has the next key bar start on this item."""
    st.session_state[_RETURN] = {"item": item_id, "visit": uuid.uuid4().hex}


def key_bar(
    name: str,
    keys: Sequence[Key],
    items: Sequence[Item],
    values: Mapping[str, str],
    words: Mapping[str, str],
    *,
    place: tuple[str, int],
    opens: str,
) -> None:
    """`items` are those of this page and the ones around it, and `values` what is saved for each.

    `words` says how a value is shown. `place` names the list and the page on screen. `opens` is a CSS
    selector for the link that O follows, in the item's Streamlit container.
    """
    data = {
        "name": name,
        "keys": [asdict(key) for key in keys],
        "items": [asdict(item) | {"value": values[item.id]} for item in items],
        "words": dict(words),
        "list": place[0],
        "page": place[1],
        "opens": opens,
        "returning": st.session_state.get(_RETURN),
        **receipts_for(name),
    }
    _component(key=name, data=data, on_outbox_change=lambda: None)
