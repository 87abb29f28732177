from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from chtrumor_core.desk.posts import importing
from chtrumor_core.desk.posts.conversation import open_conversation
from chtrumor_core.desk.posts.streams import all_streams, delete_stream
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.store.posts import threads
from chtrumor_core.store.predictions import backlog
from tests.workspaces import RANKER, READER, add, post, read_thread, rows, stored_posts, thread_of, tweet_id

NUMBER = st.integers(0, 6)
FILES = st.lists(
    st.lists(
        st.builds(
            post,
            NUMBER,
            parent=st.none() | NUMBER,
            conversation_id=st.none() | st.none() | NUMBER.map(tweet_id),
            created_at=st.none() | st.integers(1, 3).map(lambda day: datetime(2020, 3, day, tzinfo=UTC)),
        ),
        min_size=1,
        max_size=4,
    ),
    min_size=1,
    max_size=4,
)


def assert_threads_are_true(store):
    expected = find_threads(stored_posts(store))
    assert set(rows(store, "SELECT id, thread_id FROM posts")) == {
        (member.id, thread.id) for thread in expected for member in thread.posts
    }
    assert set(rows(store, "SELECT id, replies, fingerprint FROM threads")) == {
        (thread.id, len(thread.replies), thread.fingerprint()) for thread in expected if thread.replies
    }
    with store.reading() as connection:
        assert [threads.thread_of(connection, thread.posts[-1].id) for thread in expected] == expected
        assert {p.id for p in backlog.unscored_posts(connection, RANKER, 99)} == {t.id for t in expected}


@pytest.mark.slow
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=80)
@given(files=FILES)
@example(files=[[post(2, parent=1)], [post(1)]])
@example(files=[[post(2, conversation_id=tweet_id(1))], [post(1)]])
@example(files=[[post(2, parent=1)], [post(3, parent=2)], [post(1)]])
def test_threads_stay_true_as_files_come_and_go_in_any_order(store, files):
    for leftover in all_streams(store):
        delete_stream(store, leftover)
    streams = [add(store, f"file {number}", posts) for number, posts in enumerate(files)]
    assert_threads_are_true(store)
    delete_stream(store, streams[0])
    assert {p.id for p in stored_posts(store)} == {p.id for posts in files[1:] for p in posts}
    assert_threads_are_true(store)


def test_a_huge_thread_is_not_read_again_for_every_batch(store, monkeypatch):
    monkeypatch.setattr(importing, "_POSTS_PER_TRANSACTION", 10)
    counts, relink = [], threads.relink
    monkeypatch.setattr(threads, "relink", lambda *given: counts.append(relink(*given)) or counts[-1])
    add(store, "viral", [post(0), *(post(number, parent=0) for number in range(1, 1000))])
    assert sum(counts) < 6 * 1000
    assert_threads_are_true(store)


def test_a_new_reply_makes_a_reading_stale(store):
    def shown_and_waiting():
        with store.reading() as connection:
            waiting = backlog.unread_threads(connection, READER, RANKER, 9)
        return open_conversation(store, tweet_id(2), RANKER, READER).reading, waiting

    add(store, "tips", [post(1), post(2, parent=1)])
    before = thread_of(store, tweet_id(1))
    reading = read_thread(store, before)
    add(store, "again", [post(2, parent=1, likes=5)])
    assert shown_and_waiting() == (reading, [])

    add(store, "later", [post(3, parent=2)])
    assert shown_and_waiting() == (None, [tweet_id(1)])
    read_thread(store, before)  # the model was still at work on the shorter thread
    assert shown_and_waiting() == (None, [tweet_id(1)])
    reading = read_thread(store, thread_of(store, tweet_id(1)))
    assert shown_and_waiting() == (reading, [])
