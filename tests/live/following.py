"""A collector in miniature, for testing sources without a store, and other helpers."""

import json
import time

from chtrumor_core.desk.posts.streams import find_stream
from chtrumor_core.store.posts.posts import posts_after


class Follower:
    def __init__(self, cap=1000):
        self.cap, self.count, self.cost = cap, 0, 0.0
        self.cursor, self.posts, self.notes = {}, {}, []

    @property
    def ids(self):
        return sorted(self.posts)

    def take(self, batch):
        new = {post.id: post for post in batch.posts if post.id not in self.posts}
        self.posts |= new
        self.count += len(new) if batch.counted is None else batch.counted
        self.cost += batch.cost
        self.notes += [batch.note] if batch.note else []
        if batch.cursor is not None:
            self.cursor = json.loads(json.dumps(batch.cursor))

    def open(self, source):
        return source.batches(self.cursor, lambda: self.cap - self.count)

    def poll(self, source):
        return self.drain(self.open(source))

    def drain(self, batches):
        for batch in batches:
            self.take(batch)
        return self

    def take_until(self, batches, condition):
        deadline = time.monotonic() + 20
        while not condition():
            assert time.monotonic() < deadline
            self.take(next(batches))


def stored(store, stream):
    """Its posts by id, in the order that they joined."""
    stream_id = find_stream(store, stream).id
    with store.reading() as connection:
        return {post.id: post for post in posts_after(connection, stream_id, 0, 10_000)[0]}


def never_waits(reason, seconds):
    raise AssertionError(reason)


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
