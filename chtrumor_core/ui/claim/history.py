"""Who changed what."""

from collections.abc import Sequence

import streamlit as st

from chtrumor_core.records.triage import Event, Field
from chtrumor_core.ui.shared.markup import show_note, show_table
from chtrumor_core.ui.shared.times import minute

_NAMES = {Field.STATEMENT: "Stated claim", Field.PUBLISHED_URL: "Published link"}
_CHOICES = (Field.STATUS, Field.HARM, Field.VERDICT)


def history_list(events: Sequence[Event], claim_id: int | None = None) -> None:
    """Without a `claim_id`, the events are a story's."""
    with st.expander("History", key="history"):
        if not events:
            show_note("Nobody has changed this yet.")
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


def _what(event: Event, claim_id: int | None) -> str:
    elsewhere = f" (on claim {event.claim_id}, since merged in)" * (claim_id not in (None, event.claim_id))
    if event.field is Field.STORY:
        return event.new or ""
    if event.field is Field.NOTE:
        return f"Added a note{elsewhere}"
    if event.field in (Field.MATCH, Field.PICTURE):
        return f"{event.new}{elsewhere}"
    if event.field is Field.MERGE:
        merge = f"Merged in claim {event.new}" if event.new else f"Undid the merge of claim {event.old}"
        return merge + elsewhere
    old, new = (
        (value.replace("-", " ") if event.field in _CHOICES else f"“{value}”") if value else "none"
        for value in (event.old, event.new)
    )
    name = _NAMES.get(event.field, event.field.capitalize())
    return f"{name}: {old} → {new}{' (undo)' * bool(event.undoes)}{elsewhere}"
