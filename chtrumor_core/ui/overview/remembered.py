"""Caches counts over a whole stream, which take seconds at a million posts."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from chtrumor_core.desk.queue.queue import latest_numbers, latest_position, repeat_count
from chtrumor_core.desk.stories.stories import latest_turn
from chtrumor_core.store import Store

T = TypeVar("T")

_SLOW_SECONDS = 0.5
# While posts keep arriving, a slow count is redone in at most this share of the time.
_SHARE_FOR_COUNTING = 0.05


@dataclass(slots=True)
class _Kept:
    value: Any = None
    version: object = None
    fresh_until: float = 0


def remembered(
    store: Store, count: Callable[..., T], *arguments: object, follows: object = None, **options: object
) -> T:
    """Returns `count(store, *arguments, **options)`, cached. A change in `follows` recounts at once."""
    kept = _kept(repr((id(store), count.__name__, arguments, options, follows)))
    version = latest_numbers(store)[0], latest_position(store), repeat_count(store), latest_turn(store)
    started = time.monotonic()
    if version != kept.version and started >= kept.fresh_until:
        with st.spinner("Going through the stream…"):
            value = count(store, *arguments, **options)
        if (took := time.monotonic() - started) < _SLOW_SECONDS:
            return value
        kept.value, kept.version, kept.fresh_until = value, version, started + took / _SHARE_FOR_COUNTING
    return kept.value


@st.cache_resource(max_entries=32, ttl="1h", show_spinner=False)
def _kept(key: str) -> _Kept:
    return _Kept()
