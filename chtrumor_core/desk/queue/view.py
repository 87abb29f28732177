"""A view of the Queue, as an address or a saved view spells it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from typing import Self
from urllib.parse import urlencode

from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import id_in_use
from chtrumor_core.phrasing import counted
from chtrumor_core.records.outputs import OUTPUTS
from chtrumor_core.records.triage import Status
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.queue.query import NOBODY, QueueQuery, Sort

FILTERS = {
    "false": "Known falsehoods",
    "replies": "Has replies",
    "worthy": "Check-worthy",
    **{output.in_address: output.label for output in OUTPUTS},
    "unlabelled": "Not labelled",
    "unassigned": "No owner",
}
STRETCHES = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}
CHECKED = {"yes": True, "no": False}
NOT_DISMISSED = tuple(status for status in Status if status is not Status.DISMISSED)
FIRST_DAY, LAST_DAY = date(1970, 1, 1), date(2200, 1, 1)


class Show(StrEnum):
    """What a card stands for."""

    STORIES = "stories"
    CLAIMS = "claims"
    POSTS = "posts"

    def counted(self, number: int) -> str:
        return counted(number, "story" if self is Show.STORIES else self.removesuffix("s"), self.value)


@dataclass(frozen=True, slots=True)
class View:
    stream: Stream
    search: str = ""
    filters: tuple[str, ...] = ()
    page: int = 1
    show: Show = Show.STORIES
    sort: Sort = Sort.SCORE
    statuses: tuple[Status, ...] = NOT_DISMISSED
    owner: str | None = None
    language: str | None = None
    checked: str | None = None  # a key of CHECKED
    last: str | None = None  # a key of STRETCHES
    since: date | None = None
    until: date | None = None
    denials: int = 0  # per cent
    labelling: bool = False  # the cards offer labels instead of Shortlist and Dismiss

    @classmethod
    def from_parameters(cls, stream: Stream, given: Mapping[str, str]) -> Self:
        """Reads a view from an address's parameters, and ignores invalid values."""
        url = {name: value.replace("\0", "") for name, value in given.items()}
        asked = url.get("status", "").split(",")
        return cls(
            stream,
            search=url.get("q", ""),
            filters=tuple(name for name in FILTERS if name in url.get("only", "").split(",")),
            page=whole_number(url.get("page", "")) or 1,
            show=next((show for show in Show if show == url.get("show")), Show.STORIES),
            sort=next((sort for sort in Sort if sort == url.get("sort")), Sort.SCORE),
            statuses=tuple(status for status in Status if status in asked) or NOT_DISMISSED,
            owner=url.get("owner") or None,
            language=url.get("language") or None,
            checked=url["checked"] if url.get("checked") in CHECKED else None,
            last=url["last"] if url.get("last") in STRETCHES else None,
            since=_day(url.get("since", "")),
            until=_day(url.get("until", "")),
            denials=min(100, whole_number(url.get("denials", ""))),
            labelling=url.get("label") == "1",
        )

    def parameters(self) -> dict[str, str]:
        every = {
            "stream": self.stream.name,
            "q": self.search,
            "only": ",".join(self.filters),
            "show": self.show is not Show.STORIES and self.show.value,
            "sort": self.sort is not Sort.SCORE and self.sort.value,
            "status": self.statuses != NOT_DISMISSED and ",".join(self.statuses),
            "owner": self.owner,
            "language": self.language,
            "checked": self.checked,
            "last": self.last,
            "since": self.since,
            "until": self.until,
            "denials": self.denials,
            "label": self.labelling and 1,
            "page": self.page > 1 and self.page,
        }
        return {name: str(value) for name, value in every.items() if value}

    def address(self, page: str = "./", **more: object) -> str:
        return f"{page}?{urlencode({**self.parameters(), **more})}"

    def query(self, model_id: str) -> QueueQuery:
        counts_denials = self.denials or self.sort is Sort.DENIALS
        searches_everything = self.search and self.statuses == NOT_DISMISSED
        return QueueQuery(
            stream_id=self.stream.id,
            model_id=model_id,
            grouped=self.show is not Show.POSTS,
            by_story=self.show is Show.STORIES,
            sort=self.sort,
            search=self.search,
            has_replies="replies" in self.filters,
            check_worthy="worthy" in self.filters,
            marked=tuple(output for output in OUTPUTS if output.in_address in self.filters),
            known_false="false" in self.filters,
            unlabelled="unlabelled" in self.filters,
            since=_midnight(self.since) if self.since else None,
            before=_midnight(self.until) + timedelta(days=1) if self.until else None,
            latest=STRETCHES.get(self.last or ""),
            language=self.language,
            denial_share=self.denials / 100,
            thread_model_id=id_in_use(ModelKind.THREAD) if counts_denials else "",
            statuses=frozenset(Status if searches_everything else self.statuses),
            owner=self.owner or (NOBODY if "unassigned" in self.filters else None),
            already_checked=CHECKED.get(self.checked or ""),
        )


def whole_number(text: str) -> int:
    """Returns the number, or 0 if the text is not one."""
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _day(text: str) -> date | None:
    try:
        return min(max(FIRST_DAY, date.fromisoformat(text)), LAST_DAY)
    except ValueError:
        return None


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)
