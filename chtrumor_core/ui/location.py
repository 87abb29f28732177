"""The stream, filters and page live in the URL, so that every view can be linked to and returned to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Self
from urllib.parse import urlencode

import streamlit as st

from chtrumor_core.models.folder import ModelKind
from chtrumor_core.models.library import id_in_use
from chtrumor_core.store.queue_query import NOBODY, QueueQuery, Sort
from chtrumor_core.store.streams import Stream
from chtrumor_core.triage import Status
from chtrumor_core.ui.markup import show_message
from chtrumor_core.ui.widgets import showing

FILTERS = {
    "replies": "Has replies",
    "worthy": "Check-worthy",
    "claims": "Makes a claim",
    "harm": "May do harm",
    "unlabelled": "Not labelled",
    "unassigned": "No owner",
}
STRETCHES = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}
CHECKED = {"yes": True, "no": False}
NOT_DISMISSED = tuple(status for status in Status if status is not Status.DISMISSED)
FIRST_DAY, LAST_DAY = date(1970, 1, 1), date(2200, 1, 1)
_LAST_STREAM = "last-stream"


@dataclass(frozen=True, slots=True)
class QueueView:
    stream: Stream
    search: str = ""
    filters: tuple[str, ...] = ()
    page: int = 1
    grouped: bool = True
    sort: Sort = Sort.SCORE
    statuses: tuple[Status, ...] = NOT_DISMISSED
    owner: str | None = None
    language: str | None = None
    checked: str | None = None  # a key of CHECKED
    last: str | None = None  # a key of STRETCHES
    since: date | None = None
    until: date | None = None
    denials: int = 0  # per cent

    @classmethod
    def from_url(cls, stream: Stream) -> Self:
        return cls.from_parameters(stream, st.query_params.to_dict())

    @classmethod
    def from_parameters(cls, stream: Stream, given: Mapping[str, str]) -> Self:
        """What makes no sense is left out."""
        url = {name: value.replace("\0", "") for name, value in given.items()}
        asked = url.get("status", "").split(",")
        return cls(
            stream,
            search=url.get("q", ""),
            filters=tuple(name for name in FILTERS if name in url.get("only", "").split(",")),
            page=whole_number(url.get("page", "")) or 1,
            grouped=url.get("show") != "posts",
            sort=next((sort for sort in Sort if sort == url.get("sort")), Sort.SCORE),
            statuses=tuple(status for status in Status if status in asked) or NOT_DISMISSED,
            owner=url.get("owner") or None,
            language=url.get("language") or None,
            checked=url["checked"] if url.get("checked") in CHECKED else None,
            last=url["last"] if url.get("last") in STRETCHES else None,
            since=_day(url.get("since", "")),
            until=_day(url.get("until", "")),
            denials=min(100, whole_number(url.get("denials", ""))),
        )

    def parameters(self) -> dict[str, str]:
        every = {
            "stream": self.stream.name,
            "q": self.search,
            "only": ",".join(self.filters),
            "show": not self.grouped and "posts",
            "sort": self.sort is not Sort.SCORE and self.sort.value,
            "status": self.statuses != NOT_DISMISSED and ",".join(self.statuses),
            "owner": self.owner,
            "language": self.language,
            "checked": self.checked,
            "last": self.last,
            "since": self.since,
            "until": self.until,
            "denials": self.denials,
            "page": self.page > 1 and self.page,
        }
        return {name: str(value) for name, value in every.items() if value}

    def address(self, page: str = "./", **more: object) -> str:
        return f"{page}?{urlencode({**self.parameters(), **more})}"

    def query(self, model_id: str) -> QueueQuery:
        counts_denials = self.denials or self.sort is Sort.DENIALS
        return QueueQuery(
            stream_id=self.stream.id,
            model_id=model_id,
            grouped=self.grouped,
            sort=self.sort,
            search=self.search,
            has_replies="replies" in self.filters,
            check_worthy="worthy" in self.filters,
            makes_claim="claims" in self.filters,
            may_harm="harm" in self.filters,
            unlabelled="unlabelled" in self.filters,
            since=_midnight(self.since) if self.since else None,
            before=_midnight(self.until) + timedelta(days=1) if self.until else None,
            latest=STRETCHES.get(self.last or ""),
            language=self.language,
            denial_share=self.denials / 100,
            thread_model_id=id_in_use(ModelKind.THREAD) if counts_denials else "",
            statuses=frozenset(self.statuses),
            owner=self.owner or (NOBODY if "unassigned" in self.filters else None),
            already_checked=CHECKED.get(self.checked or ""),
        )


def go_to(view: QueueView, **changes: Any) -> None:
    st.query_params.from_dict(replace(view, **{"page": 1, **changes}).parameters())


def whole_number(text: str) -> int:
    """0 for anything else."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _day(text: str) -> date | None:
    try:
        return min(max(FIRST_DAY, date.fromisoformat(text)), LAST_DAY)
    except ValueError:
        return None


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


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
