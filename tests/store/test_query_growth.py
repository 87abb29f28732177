"""What the Queue asks of SQLite doesn't grow with the stream. Its steps are counted, so nothing is timed."""

import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sqlalchemy import event

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.claims import claims
from chtrumor_core.desk.queue import queue
from chtrumor_core.desk.queue.headline import Headline
from chtrumor_core.records.posts import Question
from chtrumor_core.records.triage import Status
from chtrumor_core.store.queue import queue as queue_store
from chtrumor_core.store.queue import shortcuts
from chtrumor_core.store.queue.query import QueueQuery, Sort
from chtrumor_core.worker.tasks import indexing
from tests.workspaces import RANKER, add, only_sqlite, post, score, tweet_id

START = datetime(2020, 3, 1, tzinfo=UTC)
VIEWS = [
    {},
    {"sort": Sort.NEWEST},
    {"unlabelled": True},
    {"language": "cy"},
    {"latest": timedelta(minutes=5)},
    {"search": "garlic"},
    {"search": "post"},
    {"statuses": frozenset({Status.TO_CHECK})},
]


def grow(store, numbers):
    chance = random.Random(0)
    usual = [post(n, created_at=START + timedelta(minutes=n)) for n in numbers]
    stream = add(store, "large", [post(0, text="Garlic", language="cy"), *usual])
    score(store, {0: 0.5} | {n: chance.random() for n in numbers})
    top = queue.queue_page(store, QueueQuery(stream_id=stream.id, model_id=RANKER), 1).entries[:5]
    claims.claims_of(store, [entry.scored.post.id for entry in top])
    while indexing.Indexer(store).step():
        pass
    return stream


def steps(store, stream):
    counted = []

    def watch(connection, *_):
        connection.set_progress_handler(lambda: counted.append(1), 10)

    query = QueueQuery(stream_id=stream.id, model_id=RANKER, grouped=True)
    then = queue.latest_numbers(store)[0], queue.latest_position(store)
    works = [lambda view=view: queue.queue_page(store, replace(query, **view), 1) for view in VIEWS] + [
        lambda: queue.scoring_state(store, stream, RANKER, *then),
        lambda: queue.languages(store, stream.id),
        lambda: annotate(store, tweet_id(1), Question.CHECK_WORTHY, "yes", "ann"),
        lambda: Headline(store, stream.id, RANKER).now(),
    ]
    event.listen(store.engine, "checkout", watch)
    found = []
    for work in works:
        counted.clear()
        work()
        found.append(len(counted))
    event.remove(store.engine, "checkout", watch)
    store.close()
    return found


@only_sqlite
def test_ten_times_the_posts_take_about_the_same_steps(store, monkeypatch):
    monkeypatch.setattr(queue_store, "WHOLE_UP_TO", 0)
    monkeypatch.setattr(queue_store, "_FIRST_CARDS", 20)
    monkeypatch.setattr(queue_store, "_RANKED_BEYOND", 20)
    monkeypatch.setattr(shortcuts, "FEW", 20)
    monkeypatch.setattr(indexing, "_LEFT_UNINDEXED", 0)
    small = steps(store, grow(store, range(1, 400)))
    large = steps(store, grow(store, range(400, 4000)))
    assert sum(small) > 100
    assert [
        (place, a, b) for place, (a, b) in enumerate(zip(small, large, strict=True)) if b > 2 * a + 20
    ] == []
