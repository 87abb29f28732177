"""The stream, filters and page live in the URL, so that every view can be linked to and returned to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self
from urllib.parse import urlencode

import streamlit as st

from chtrumor_core.desk.queue.view import View
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.shared.markup import escape, show_message
from chtrumor_core.ui.shared.widgets import showing

_LAST_STREAM = "last-stream"


class QueueView(View):
    @classmethod
    def from_url(cls, stream: Stream) -> Self:
        return cls.from_parameters(stream, st.query_params.to_dict())


def go_to(view: QueueView, **changes: Any) -> None:
    st.query_params.from_dict(replace(view, **{"page": 1, **changes}).parameters())


def way_back() -> dict[str, str]:
    """Returns the parameter that links pass on, so that pages opened from the Shortlist lead back."""
    return {"from": "shortlist"} if st.query_params.get("from") == "shortlist" else {}


def address_of(page: str, view: QueueView | None, **subject: object) -> str:
    """Returns the address of a page about one story, claim or post, which keeps the way back."""
    return f"{page}?{urlencode({**(view.parameters() if view else {}), **way_back(), **subject})}"


def story_link(story_id: int, label: str, view: QueueView | None) -> str:
    return f'<a href="{escape(address_of("story", view, story=story_id))}">{escape(label)}</a>'


def current_stream(streams: Sequence[Stream]) -> Stream:
    """The URL's, else the one last looked at, else the newest."""
    by_name = {stream.name: stream for stream in streams}
    asked = st.query_params.get("stream")
    stream = by_name.get(asked or st.session_state.get(_LAST_STREAM, ""), streams[0])
    if asked and asked not in by_name:
        show_message("warning", f"There is no stream called “{asked}”, so this is “{stream.name}”.")
    st.session_state[_LAST_STREAM] = stream.name
    if asked != stream.name:
        st.query_params["stream"] = stream.name
    return stream


def stream_picker(streams: Sequence[Stream], current: Stream) -> None:
    def switch() -> None:
        st.query_params.from_dict({"stream": st.session_state["stream-picker"]})

    names = [stream.name for stream in streams]
    showing(
        current.name,
        st.selectbox,
        "Stream",
        names,
        key="stream-picker",
        on_change=switch,
        label_visibility="collapsed",
        width=260,
    )
