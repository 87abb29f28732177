"""Keeps the cards in their places while someone works through them."""

from dataclasses import dataclass, replace
from typing import Self

import streamlit as st

from chtrumor_core.desk.claims.triage import latest_event
from chtrumor_core.desk.queue import queue
from chtrumor_core.desk.stories.stories import latest_turn
from chtrumor_core.store import Store
from chtrumor_core.store.queue.query import QueueQuery
from chtrumor_core.store.queue.queue import Listing
from chtrumor_core.ui.shared.location import QueueView

_HELD = "held-list"


@dataclass(frozen=True, slots=True)
class Moment:
    """The workspace's counters, one for each kind of change."""

    scores: int
    annotations: int
    members: int
    triage: int
    repeats: int
    stories: int

    @classmethod
    def now(cls, store: Store) -> Self:
        scores, annotations = queue.latest_numbers(store)
        counters = queue.latest_position, latest_event, queue.repeat_count, latest_turn
        return cls(scores, annotations, *(counter(store) for counter in counters))


@dataclass(slots=True)
class HeldList:
    """The cards on screen, as of one moment. Later changes are announced, but move no card."""

    query: QueueQuery
    moment: Moment
    filling: bool = True  # follows along while the worker is busy with it, until someone acts
    provisional: int = 0  # how many of the stream's scores were provisional when the list was made
    _listing: Listing | None = None
    _unread: int = 0  # when it was made

    def move_to(self, moment: Moment) -> None:
        self.moment, self._listing = moment, None

    def listing(self, store: Store, page: int) -> Listing:
        if self._listing is None:
            self._unread = self.unread(store)
            self.provisional = queue.provisional_count(store, self.query.stream_id, self.query.model_id)
            held = replace(self.query, scored_up_to=self.moment.scores, joined_up_to=self.moment.members)
            self._listing = queue.listing(store, held)
        self._listing = queue.reaching(store, self._listing, page)
        return self._listing

    def unread(self, store: Store) -> int:
        """How many threads the model has yet to read, if the list depends on that."""
        query = self.query
        return (
            queue.unread_count(store, query.stream_id, query.thread_model_id) if query.counts_denials else 0
        )

    def has_old_denials(self, unread: int, now: Moment) -> bool:
        """Whether a reading or a label may have changed the counts that it was made from."""
        has_moved = (unread, now.annotations) != (self._unread, self.moment.annotations)
        return self.query.counts_denials and self._listing is not None and has_moved

    @property
    def is_empty(self) -> bool:
        return self._listing is not None and not self._listing.keys

    @property
    def is_blank(self) -> bool:
        """Whether it was made before the stream had any score."""
        return self._listing is not None and not self._listing.unfiltered


def held_list(store: Store, view: QueueView, model_id: str) -> HeldList:
    """Returns the held list. Another stream, sort or filter makes a new one, but a page turn doesn't."""
    held, query = st.session_state.get(_HELD), view.query(model_id)
    if held is None or held.query != query:
        held = st.session_state[_HELD] = HeldList(query, Moment.now(store))
    if view.page > 1:
        held.filling = False
    return held


def forget_held_list() -> None:
    st.session_state.pop(_HELD, None)
