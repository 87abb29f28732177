"""What each view of the Queue, and each other page's main query, costs without a browser."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from benchmarks.scale.workspaces import STREAM
from chtrumor_core.desk.annotation.queues import Assignment, next_batch
from chtrumor_core.desk.annotation.suggestions import ModelIds
from chtrumor_core.desk.claims import related
from chtrumor_core.desk.posts.streams import find_stream
from chtrumor_core.desk.queue import overview, queue
from chtrumor_core.desk.queue.headline import Headline
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import id_in_use
from chtrumor_core.records.labels import PickedBy
from chtrumor_core.records.outputs import HARM
from chtrumor_core.records.posts import Question
from chtrumor_core.records.triage import Status
from chtrumor_core.store import Store
from chtrumor_core.store.queue.query import QueueQuery, Sort

VIEWS: dict[str, dict[str, Any]] = {
    "by score": {},
    "newest": {"sort": Sort.NEWEST},
    "by reach": {"sort": Sort.REACH},
    "by growth": {"sort": Sort.GROWTH},
    "by denials": {"sort": Sort.DENIALS},
    "half deny": {"denial_share": 0.5},
    "has replies": {"has_replies": True},
    "may do harm": {"marked": (HARM,)},
    "not labelled": {"unlabelled": True},
    "a rare language": {"language": "cy"},
    "a commoner one": {"language": "es"},
    "the last hour": {"latest": timedelta(hours=1)},
    "the last day": {"latest": timedelta(days=1)},
    "shortlist": {"statuses": frozenset({Status.TO_CHECK})},
    "known falsehoods": {"known_false": True},
    "already checked": {"already_checked": True},
    **{
        f"search {q}": {"search": q}
        for q in ("virus", "masks", "garlic", "5g", '"in the air"', "@user7", "zzzq")
    },
}


def timings(store: Store) -> Iterator[tuple[str, float]]:
    for name, work in _work(store):
        took = [_seconds(work)]
        while len(took) < 3 and sum(took) < 2:
            took.append(_seconds(work))
        yield name, min(took)


def _work(store: Store) -> Iterator[tuple[str, Callable[[], object]]]:
    stream, ranker, reader = find_stream(store, STREAM), *map(id_in_use, (ModelKind.RANKER, ModelKind.THREAD))
    shown = frozenset(Status) - {Status.DISMISSED}
    plain = QueueQuery(
        stream_id=stream.id,
        model_id=ranker,
        thread_model_id=reader,
        grouped=True,
        by_story=True,
        statuses=shown,
    )
    for name, view in VIEWS.items():
        yield f"Queue, {name}", partial(queue.queue_page, store, replace(plain, **view), 1)
        yield f"Claims, {name}", partial(queue.queue_page, store, replace(plain, by_story=False, **view), 1)
    held, latest = queue.listing(store, plain), queue.latest_numbers(store)[0]
    yield "Queue, another page", partial(queue.queue_page, store, held, 3)
    yield "Queue, page 500", partial(queue.queue_page, store, held, 500)
    yield (
        "Queue, counts",
        lambda: (queue.scoring_state(store, stream, ranker, latest), queue.repeat_count(store)),
    )
    yield "Queue, MAP afresh", lambda: Headline(store, stream.id, ranker).now()
    top = queue.queue_page(store, held, 1).entries[0].scored.post.id
    yield "Claim, similar claims", partial(related.more_like_this, store, top)
    yield "Overview, volume", partial(overview.volume, store, stream, ranker)
    yield "Overview, rising", partial(overview.rising, store, stream, ranker)
    yield "Overview, statuses", partial(overview.status_counts, store, stream)
    for picked_by in (PickedBy.TOP, PickedBy.UNCERTAIN, PickedBy.RANDOM):
        asked = Assignment(stream=stream, question=Question.CHECK_WORTHY, queue=picked_by, annotator="ann")
        yield f"Annotate, {picked_by}", partial(next_batch, store, asked, ModelIds(ranker, reader), 30)


def _seconds(work: Callable[[], object]) -> float:
    """CPU time, which other programs on the machine don't change."""
    started = time.process_time()
    work()
    return time.process_time() - started
