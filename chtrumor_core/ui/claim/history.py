"""Who changed what."""

from collections.abc import Sequence

import streamlit as st

from chtrumor_core.triage import Event, Field
from chtrumor_core.ui.markup import show_note, show_table
from chtrumor_core.ui.times import minute

_NAMES = {Field.STATEMENT: "Stated claim", Field.PUBLISHED_URL: "Published link"}
_CHOICES = (Field.STATUS, Field.HARM, Field.VERDICT)


def history_list(events: Sequence[Event], claim_id: int) -> None:
    with st.expander("History", key="history"):
        if not events:
            show_note("Nobody has changed this claim yet.")
            return
        rows = [
            {
                "When (UTC)": minute(event.at),
                "Who": event.by,
                "What": _what(event, claim_id),
            }
            for event in reversed(events)
        ]
        show_table(rows)


def _what(event: Event, claim_id: int) -> str:
    elsewhere = f" (on claim {event.claim_id}, since merged in)" * (event.claim_id != claim_id)
    if event.field is Field.NOTE:
        return f"Added a note{elsewhere}"
    if event.field is Field.MERGE:
        return f"Merged in claim {event.new}{elsewhere}"
    old, new = (
        (value.replace("-", " ") if event.field in _CHOICES else f"“{value}”") if value else "none"
        for value in (event.old, event.new)
    )
    name = _NAMES.get(event.field, event.field.capitalize())
    return f"{name}: {old} → {new}{' (undo)' * bool(event.undoes)}{elsewhere}"
