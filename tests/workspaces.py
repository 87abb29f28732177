"""What the tests of the store, the desk and the worker share."""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from functools import cache
from pathlib import Path
from unittest import mock

import pytest
from sqlalchemy import Engine, event

from chtrumor_core.desk.posts import importing
from chtrumor_core.desk.posts.streams import find_stream
from chtrumor_core.paths import private_home
from chtrumor_core.records.posts import Post, Stance, Veracity, X
from chtrumor_core.records.predictions import PostReading, ScoredPost, ThreadReading
from chtrumor_core.store import Store
from chtrumor_core.store.posts import threads
from chtrumor_core.store.posts.posts import posts_after, posts_by_id
from chtrumor_core.store.predictions import predictions
from chtrumor_core.worker.tasks.reading import Reader
from chtrumor_core.worker.tasks.scoring import Scorer
from tests import postgres

RANKER, READER = "ranker-test", "thread-test"


ENGINES = ("sqlite", "postgres")
_SERVER = pytest.StashKey()

only_sqlite = pytest.mark.parametrize("store", ["sqlite"], indirect=True)
on_postgres = pytest.mark.parametrize("database", ["postgres"], indirect=True)  # for browser tests
only_postgres = pytest.mark.parametrize("store", ["postgres"], indirect=True)


@pytest.fixture(params=ENGINES)
def store(request, monkeypatch):
    """On each engine in turn. Commands and processes that the test starts use the same database."""
    monkeypatch.setattr(importing, "_SECONDS_BETWEEN_TRANSACTIONS", 0)
    if request.param == "postgres":
        use_postgres(request)
    with closing(Store.open() if request.param == "postgres" else blank_sqlite_store()) as opened:
        yield opened


def blank_sqlite_store():
    """Gives the workspace a new database. Its connections don't wait for the disk, which no test can see."""
    (private_home() / "chtrumor.db").write_bytes(_blank_database())
    opened = Store.open()
    event.listen(
        opened.engine, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = OFF")
    )
    return opened


class _SharedStatements(dict):
    """Keeps compiled SQL from test to test. SQLAlchemy's own keys start with an object of each engine."""

    def get(self, key):
        return super().get(key[1:])

    def __setitem__(self, key, compiled):
        super().__setitem__(key[1:], compiled)


_STATEMENTS = {"sqlite": _SharedStatements(), "postgresql": _SharedStatements()}


@event.listens_for(Engine, "engine_connect")
def _share_statements(connection):
    connection.execution_options(compiled_cache=_STATEMENTS[connection.engine.name])


@cache
def _blank_database():
    """Copying it takes a tenth of the time that migrating does."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, CHTRUMOR_HOME=folder):
        Store.open().close()
        return (Path(folder) / "chtrumor.db").read_bytes()


def postgres_server(request):
    """One for the whole run, started when a test first needs it."""
    config = request.config
    if _SERVER not in config.stash:
        if not postgres.programs():
            (pytest.fail if os.environ.get("CI") else pytest.skip)("needs PostgreSQL and the postgres extra")
        config.stash[_SERVER] = postgres.Postgres()
        config.add_cleanup(config.stash[_SERVER].close)
    return config.stash[_SERVER]


def use_postgres(request, *options):
    """Points the workspace at a new database, and returns its name."""
    server = postgres_server(request)
    name = server.new_database(*options)
    request.addfinalizer(lambda: server.run(f"DROP DATABASE {name} WITH (FORCE)"))
    request.getfixturevalue("monkeypatch").setenv("CHTRUMOR_DATABASE_URL", server.url(name))
    return name


def tweet_id(number):
    return str(1240000000000000001 + number)


def post(number, parent=None, **fields):
    parent_id = None if parent is None else tweet_id(parent)
    namespace = "" if "id" in fields else X
    return Post(
        **{"id": tweet_id(number), "text": f"Post {number}", "parent_id": parent_id, "namespace": namespace}
        | fields
    )


def add(store, name, posts):
    importing.import_posts(store, posts, importing.ImportReport(name), f"{name}.csv")
    return find_stream(store, name)


def stored_posts(store, stream=None):
    with store.reading() as connection:
        return posts_after(connection, stream and stream.id, 0, 1_000_000)[0]


def copies(store, *numbers):
    """The stored posts again, as another export of them would have them."""
    stored = {one.id: one for one in stored_posts(store)}
    return [stored[tweet_id(number)] for number in numbers]


def thread_of(store, post_id):
    with store.reading() as connection:
        return threads.thread_of(connection, post_id)


def score(store, by_number, trained_on=()):
    with store.writing() as connection:
        posts = posts_by_id(connection, map(tweet_id, by_number))
        scored = [ScoredPost(posts[tweet_id(n)], value, n in trained_on) for n, value in by_number.items()]
        predictions.save_scores(connection, RANKER, scored)


def read_thread(store, thread):
    """Stores a reading that calls every post a comment and the rumour false."""
    stance = {stance: float(stance is Stance.COMMENT) for stance in Stance}
    posts = tuple(PostReading(p.id, p.parent_id, stance, 1 / len(thread.posts)) for p in thread.posts)
    reading = ThreadReading(
        thread.id, {v: float(v is Veracity.FALSE) for v in Veracity}, Veracity.FALSE, posts
    )
    with store.writing() as connection:
        predictions.save_reading(connection, READER, thread, reading)
    return reading


class Predictor:
    """Steps the worker's two model tasks in one thread, scoring first."""

    def __init__(self, store):
        self.scorer, self.reader = Scorer(store), Reader(store)

    def step(self):
        return self.scorer.step() or self.reader.step()


def rows(store, sql):
    with store.reading() as connection:
        return [tuple(row) for row in connection.exec_driver_sql(sql)]


def assert_sound(store):
    """SQLite's own checks. PostgreSQL has none to run."""
    if store.engine.name == "sqlite":
        assert rows(store, "PRAGMA integrity_check") == [("ok",)]
        assert rows(store, "PRAGMA foreign_key_check") == []


def python(*arguments, **options):
    return subprocess.Popen([sys.executable, *map(str, arguments)], text=True, **options)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def assert_sources_are_true(store):
    """`sources` and `tallies`, against the same worked out from the posts."""
    posts = {row[0]: row[1:] for row in rows(store, "SELECT id, thread_id, created_at, language FROM posts")}
    firsts, counts = {}, Counter()
    for position, stream_id, post_id in rows(store, "SELECT position, stream_id, post_id FROM memberships"):
        key = stream_id, posts[post_id][0]
        firsts[key] = min(position, firsts.get(key, position))
        counts[stream_id, "posts", ""] += 1
    scored = rows(store, "SELECT post_id, model_id FROM scores")
    for stream_id, source_id in firsts:
        counts[stream_id, "sources", posts[source_id][2] or ""] += 1
        counts.update((stream_id, "scored", model_id) for post_id, model_id in scored if post_id == source_id)
    assert set(rows(store, "SELECT position, stream_id, post_id, created_at, language FROM sources")) == {
        (position, *key, *posts[key[1]][1:]) for key, position in firsts.items()
    }
    tallied = rows(store, "SELECT stream_id, kind, name, total FROM tallies WHERE total != 0")
    assert {row[:3]: row[3] for row in tallied} == counts
