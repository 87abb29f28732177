"""A stream that is renamed or deleted while posts are still arriving."""

import pytest

from chtrumor_core.desk.posts import importing
from chtrumor_core.desk.posts.streams import all_streams, delete_stream, post_count, rename_stream
from chtrumor_core.errors import InputError
from tests.workspaces import post


@pytest.fixture
def import_around(store, monkeypatch):
    monkeypatch.setattr(importing, "_POSTS_PER_TRANSACTION", 2)

    def run(meanwhile):
        def after_a_batch(task, done, total):
            if done == 2:
                meanwhile(*all_streams(store))

        posts = [post(number) for number in range(5)]
        return importing.import_posts(store, posts, importing.ImportReport("tips"), "a file", after_a_batch)

    return run


def test_the_import_follows_a_rename(store, import_around):
    report = import_around(lambda stream: rename_stream(store, stream, "leads"))
    (stream,) = all_streams(store)
    assert (stream.name, report.stream, post_count(store, stream.id)) == ("leads", "leads", 5)


def test_a_deleted_stream_stays_deleted(store, import_around):
    with pytest.raises(InputError, match="deleted during the import"):
        import_around(lambda stream: delete_stream(store, stream))
    assert all_streams(store) == []


def test_an_import_that_fails_says_how_many_posts_it_stored(store, monkeypatch):
    def damaged():
        yield from map(post, range(5))
        raise InputError("Line 6 is damaged.")

    monkeypatch.setattr(importing, "_POSTS_PER_TRANSACTION", 2)
    with pytest.raises(InputError, match=r"Line 6 is damaged\. 4 posts had been stored in 'tips'"):
        importing.import_posts(store, damaged(), importing.ImportReport("tips"), "a file")
    assert post_count(store, all_streams(store)[0].id) == 4
