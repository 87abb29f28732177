"""A search finds the same with the full-text index as without it."""

import random
import zipfile

import pytest

from chtrumor_core.desk.backups.restoring import restore
from chtrumor_core.desk.posts import streams
from chtrumor_core.store.live import origins
from chtrumor_core.store.posts import text_index
from chtrumor_core.store.queue import queue, shortcuts
from chtrumor_core.store.queue.query import QueueQuery
from chtrumor_core.worker.tasks import indexing
from tests.workspaces import RANKER, add, assert_sound, only_sqlite, post, rows, stored_posts, tweet_id


@pytest.fixture
def index(store, monkeypatch):
    monkeypatch.setattr(queue, "WHOLE_UP_TO", 0)
    monkeypatch.setattr(indexing, "_LEFT_UNINDEXED", 0)
    monkeypatch.setattr(indexing, "_POSTS_PER_STEP", 7)

    def build():
        indexer = indexing.Indexer(store)
        while indexer.step():
            pass
        with store.reading() as connection:
            latest, indexed = text_index.progress(connection)
        assert latest == indexed

    return build


def found(store, search):
    with store.reading() as connection:
        ids = shortcuts.few_candidates(connection, QueueQuery(stream_id=1, model_id=RANKER, search=search))
    return {int(post_id) - int(tweet_id(0)) for post_id in ids}


def test_any_part_of_any_text_is_found(store, index):
    chance = random.Random(0)
    texts = ["".join(chance.choices("abÉ5G%_*:^(’\\🦠咳 ", k=12)).strip() for _ in range(40)]
    add(store, "tips", [post(n, text=text) for n, text in enumerate(texts[:30])])
    index()
    add(store, "tips", [post(n, text=text) for n, text in enumerate(texts) if n >= 30])  # not indexed yet
    for _ in range(150):
        start = chance.randrange(10)
        if part := chance.choice(texts)[start : start + chance.randint(1, 5)]:
            expected = {n for n, text in enumerate(texts) if part.lower() in text.lower()}
            assert found(store, '"' + part.replace("’", "'").swapcase() + '"') == expected, part
    assert found(store, "zz") == found(store, 'NEAR(a b) OR x"y') == set()


def test_it_follows_completed_blanked_and_deleted_posts(store, index):
    kept = add(store, "kept", [post(1, text="Garlic…", cut_off=True), post(2, text="Masts", author="Ann")])
    gone = add(store, "gone", [post(3, text="Lemons")])
    index()
    streams.delete_stream(store, gone)
    add(store, "kept", [post(1, text="Garlic cures it"), post(4, parent=2, quoted_text="Schools")])
    assert [found(store, word) for word in ("cures", "@ann", "lemons", "schools")] == [{1}, {2}, set(), {2}]
    with store.writing() as connection:
        origins.blank(connection, stored_posts(store, kept)[:1])
    assert (found(store, "cures"), found(store, "no longer")) == (set(), {1})
    assert_sound(store)


def test_numbers_that_sqlite_gives_out_again_are_indexed_again(store, index):
    gone = add(store, "gone", [post(n) for n in range(5)])
    index()
    add(store, "gone", [post(5)])  # deleted last, and never indexed
    streams.delete_stream(store, gone)
    stream = add(store, "new", [post(n, text="Lemons") for n in range(10, 18)])
    assert found(store, "lemons\0") == set(range(10, 18))
    streams.delete_stream(store, stream)
    assert_sound(store)


def test_a_backup_leaves_it_out_and_restores_over_it(store, index, chtrumor, tmp_path):
    add(store, "tips", [post(1, text="Garlic")])
    index()
    assert not chtrumor("backup", tmp_path / "desk.zip").failed
    with zipfile.ZipFile(tmp_path / "desk.zip") as backup:
        assert not any(b"text_index" in backup.read(name) for name in backup.namelist())
    add(store, "tips", [post(2, text="Lemons")])
    index()
    restore(tmp_path / "desk.zip")
    add(store, "tips", [post(3, text="Masts")])
    assert (found(store, "lemons"), found(store, "masts"), found(store, "garlic")) == (set(), {3}, {1})


@only_sqlite
def test_a_small_workspace_gets_none(store):
    add(store, "tips", [post(1)])
    assert not indexing.Indexer(store).step()
    assert rows(store, "SELECT name FROM sqlite_master WHERE name LIKE 'text_index%'") == []


def test_an_author_is_found_by_the_whole_name_in_any_case(store):
    add(store, "tips", [post(n, author=name) for n, name in enumerate(["Ann_B", "AnnxB", "Ann_Bo", "ÉVA"])])
    assert [found(store, word) for word in ("@ann_b", "@ANN_BO", "@ann", "éva")] == [{0}, {2}, set(), {3}]


@only_sqlite
def test_a_plain_search_calls_no_python_and_fetches_no_row_for_each_post(store):
    """Either would wait for every busy thread, once a post."""
    add(store, "tips", [post(n, text="MASKS work") for n in range(50)])
    calls = []
    with store.reading() as connection:
        driver = connection.connection.driver_connection
        driver.create_function("lower", 1, lambda text: calls.append(text) or text)
        driver.row_factory = lambda _, row: calls.append(row) or row
        query = QueueQuery(stream_id=1, model_id=RANKER, search="masks")
        assert len(shortcuts.few_candidates(connection, query)) == 50
    assert len(calls) < 5
