"""What a page of the Queue costs at 10,000 and 100,000 posts: `python benchmarks/queue_pages.py`.

Posts, scores, claims and readings are synthetic; a third of the posts have a thread that has been read.
Costs are CPU time, as multiples of one plain scan of the stream.
"""

import os
import random
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from sqlalchemy import func, insert, select

from chtrumor_core.desk.queue import listing, neighbours, queue_page
from chtrumor_core.desk.triage import change
from chtrumor_core.posts import Post
from chtrumor_core.store import Store, streams
from chtrumor_core.store.claim_tables import claim_posts, claims
from chtrumor_core.store.denials import read_denials
from chtrumor_core.store.posts import add_posts
from chtrumor_core.store.queue_query import QueueQuery, Sort
from chtrumor_core.store.tables import memberships, posts, scores, threads
from chtrumor_core.triage import Status

SIZES = (10_000, 100_000)
START = datetime(2020, 3, 1, tzinfo=UTC)
WORDS = ("mask", "vaccine", "cure", "garlic", "hospital", "school", "closed", "cases", "doctors", "today")
VIEWS: dict[str, dict[str, Any]] = {
    "claims by score": {},
    "single posts": {"grouped": False},
    "by reach": {"sort": Sort.REACH},
    "by growth": {"sort": Sort.GROWTH},
    "newest": {"sort": Sort.NEWEST},
    "by denials": {"sort": Sort.DENIALS, "thread_model_id": "t"},
    "a quarter deny": {"denial_share": 0.25, "thread_model_id": "t"},
    "search": {"search": "garlic cure"},
    "shortlist": {"statuses": frozenset({Status.TO_CHECK})},
    "not yet checked": {"already_checked": False},
}


def fill(store: Store, size: int) -> QueueQuery:
    chance = random.Random(0)
    made = [
        Post(
            id=str(1240000000000000000 + chance.getrandbits(50)),
            text=" ".join(chance.choices(WORDS, k=20)),
            created_at=START + timedelta(days=30 * chance.random()),
            reposts=int(chance.paretovariate(1)),
        )
        for _ in range(size)
    ]
    alone = size * 7 // 10  # the others repeat one of these, mostly one of a few
    claim_ids = [n + 1 if n < alone else int(alone ** chance.random()) for n in range(size)]
    with store.writing() as connection:
        stream = streams.ensure_stream(connection, "benchmark")
        add_posts(connection, made)
        streams.add_members(connection, stream.id, [post.id for post in made])
        scored = [{"post_id": post.id, "score": chance.random()} for post in made]
        connection.execute(insert(scores).values(model_id="m", trained_on=False), scored)
        connection.execute(insert(claims).values(created_at=START), [{"post_id": p.id} for p in made[:alone]])
        placed = [
            {"post_id": post.id, "claim_id": claim_id, "wording": str(claim_id)}
            for post, claim_id in zip(made, claim_ids, strict=True)
        ]
        connection.execute(insert(claim_posts).values(pinned=False), placed)
        replies = {post.id: min(500, int(5 * chance.paretovariate(1))) for post in made[::3]}
        summaries = [{"id": post_id, "replies": count} for post_id, count in replies.items()]
        connection.execute(insert(threads).values(fingerprint="f", unread=False), summaries)
        read = [
            {
                "thread_id": post_id,
                "replies_read": count,
                "denying": [f"{post_id}{n}" for n in range(count) if chance.random() < 0.1],
            }
            for post_id, count in replies.items()
        ]
        connection.execute(insert(read_denials).values(model_id="t", fingerprint="f"), read)
    change(store, range(100, 300), "benchmark", status=Status.DISMISSED)
    change(store, range(300, 350), "benchmark", status=Status.TO_CHECK)
    shown = frozenset(Status) - {Status.DISMISSED}
    return QueueQuery(stream_id=stream.id, model_id="m", grouped=True, statuses=shown)


def seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(once() for _ in range(3))


def scan(store: Store) -> None:
    with store.reading() as connection:
        connection.execute(select(func.max(posts.c.created_at)).join_from(memberships, posts)).one()


def main() -> None:
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["CHTRUMOR_DATABASE_URL"] = f"sqlite:///{folder}/benchmark.db"
            store = Store.open()
            query = fill(store, size)
            unit = seconds(partial(scan, store))
            first = queue_page(store, query, 1).entries[0].scored.post.id
            work = {
                name: partial(queue_page, store, replace(query, **view), 2) for name, view in VIEWS.items()
            }
            held = listing(store, query)
            work["turning a page"] = partial(queue_page, store, held, 3)
            work["previous and next"] = partial(neighbours, store, held, first)
            print(f"{size:,} posts: one scan takes {unit * 1000:.0f} ms")
            for name, one in work.items():
                took = seconds(one)
                print(f"  {name:<18} {took * 1000:5.0f} ms  {took / unit:5.1f} scans")
            store.close()


if __name__ == "__main__":
    main()
