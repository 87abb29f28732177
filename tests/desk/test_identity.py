"""Posts of different files or platforms never fuse, vanish or borrow anything from X."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import event

from chtrumor_core.desk.annotation.annotating import current_labels
from chtrumor_core.desk.live.receiving import save_batch
from chtrumor_core.desk.live.rechecking import plan_recheck
from chtrumor_core.desk.posts.exporting import ExportFormat, export_posts
from chtrumor_core.desk.posts.importing import import_files
from chtrumor_core.desk.posts.streams import find_stream
from chtrumor_core.live.batches import Batch
from chtrumor_core.readers import ReadOptions, read_posts
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.identity import Identities, PostsInMemory
from chtrumor_core.records.posts import Post, Question
from tests.workspaces import add, only_sqlite, post, stored_posts, tweet_id

BRIDGE = "The north bridge has been closed since the flood on Monday"
LEMONS = "Hot lemon water stops the fever within an hour, a nurse says"


@pytest.fixture
def file(tmp_path):
    def written(name, *lines):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return tmp_path / name

    return written


def threads(posts):
    return sorted([one.text for one in thread.posts] for thread in find_threads(posts))


@pytest.fixture(params=["apart", "one stream", "together", "only read"])
def threads_of(request, store):
    """Each way of bringing files in. A second import adds nothing."""

    def bring(*paths):
        if request.param == "only read":
            return threads(read_posts(paths))
        for attempt in range(2):
            for some in [paths] if request.param == "together" else [[path] for path in paths]:
                report = import_files(store, some, None if request.param == "apart" else "tips")
                assert not (attempt and report.added)
        return threads(stored_posts(store))

    return bring


@only_sqlite
@pytest.mark.parametrize(
    "ids", [("a1", "a2", "b1", "b2"), (1, 2, 3, 4), (3, 4, 1, 2), (1, 2, 1, 2), (10**12, 10**12 + 1) * 2]
)
def test_two_files_that_both_have_a_thread_1_stay_apart(threads_of, file, ids):
    header = "id,text,thread_id"
    first = file("a.csv", header, f"{ids[0]},{BRIDGE},1", f"{ids[1]},Source?,1")
    second = file("b.csv", header, f'{ids[2]},"{LEMONS}",1', f"{ids[3]},Source?,1")
    assert threads_of(first, second) == [[LEMONS, "Source?"], [BRIDGE, "Source?"]]


def test_the_same_reply_in_two_files_without_ids_is_two_posts(threads_of, file):
    first = file("a.csv", "text,thread_id", f"{BRIDGE},1", "Source?,1")
    second = file("b.csv", "text,thread_id", f'"{LEMONS}",1', "Source?,1")
    assert threads_of(first, second) == [[LEMONS, "Source?"], [BRIDGE, "Source?"]]


@only_sqlite
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("link", ["parent_id", "thread_id"])
def test_a_file_of_replies_joins_its_file_of_posts(store, file, order, link):
    paths = [
        file("posts.csv", "id,text", f"1,{BRIDGE}"),
        file("replies.csv", f"id,text,{link}", "2,Says who?,1"),
    ]
    for path in paths[::order]:
        import_files(store, [path], "tips")
    assert threads(stored_posts(store)) == threads(read_posts(paths[::order])) == [[BRIDGE, "Says who?"]]


def test_a_long_id_alone_gets_no_date_link_or_recheck_from_x(store, file):
    import_files(store, [file("discord.csv", "id,author,content", f"812345678901234567,wren,{BRIDGE}")])
    (stored,) = stored_posts(store)
    assert (stored.created_at, stored.url, plan_recheck(store, None).count()) == (None, None, 0)

    import_files(store, [file("x.csv", "tweet_id,text", f'{tweet_id(1)},"{LEMONS}"')])
    assert (stored_posts(store)[1].created_at.year, plan_recheck(store, None).count()) == (2020, 1)


@pytest.mark.parametrize("header", ["id", "tweet_id"])
def test_a_second_text_under_a_long_id_is_kept_with_its_own_label(store, file, header):
    for name, text, label in (("a.csv", BRIDGE, 0), ("b.csv", LEMONS, 1)):
        report = import_files(
            store, [file(name, f"{header},text,check_worthy", f'{tweet_id(1)},"{text}",{label}')]
        )
    posts = stored_posts(store)
    labels = current_labels(store, [one.id for one in posts], None)
    assert [(one.text, labels.of(one.id, Question.CHECK_WORTHY).value) for one in posts] == [
        (BRIDGE, "no"),
        (LEMONS, "yes"),
    ]
    assert posts[1].id in report.reading.warnings[0]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("header", ["id", "tweet_id"])
def test_one_tweet_from_two_tools_is_one_post(store, file, order, header):
    tweet = {
        "id_str": tweet_id(1),
        "full_text": "Fish &amp; chips https://t.co/a",
        "user": {"screen_name": "ann"},
    }
    record = json.dumps(tweet)
    for path in [file("a.csv", f"{header},text", f"{tweet_id(1)},Fish & chips"), file("b.json", record)][
        ::order
    ]:
        import_files(store, [path])
    assert [(one.author, one.platform) for one in stored_posts(store)] == [("ann", "x")]


def test_two_platforms_and_two_servers_may_use_one_id(store):
    stream = add(store, "tips", [post(1, text=BRIDGE)])
    with store.writing() as connection:
        for server in ("https://one.test", "https://two.test", "https://one.test"):
            posts = [
                Post(id=tweet_id(1), text=BRIDGE),
                Post(id=tweet_id(2), text=server, parent_id=tweet_id(1)),
            ]
            save_batch(connection, Batch(posts, server=server), stream.id)
    assert threads(stored_posts(store)) == [
        [BRIDGE],
        [BRIDGE, "https://one.test"],
        [BRIDGE, "https://two.test"],
    ]
    assert [list(ids) for ids in plan_recheck(store, None).ids.values()] == [[tweet_id(1)]] + [
        [tweet_id(1), tweet_id(2)]
    ] * 2


def test_a_corrected_file_updates_its_posts_and_says_so(store, file):
    lines = (
        "id,text,date,parent_id",
        f"1,{BRIDGE},01/02/2020,",
        f'2,"{LEMONS}",03/02/2020,',
        "3,Source?,04/02/2020,1",
    )
    import_files(store, [file("tips.csv", *lines)], options=ReadOptions(day_first=False))
    corrected = file("tips (1).csv", *lines[:3], "3,Source?,04/02/2020,2")
    report = import_files(store, [corrected], options=ReadOptions(day_first=True))
    assert stored_posts(store)[0].created_at == datetime(2020, 2, 1, tzinfo=UTC)
    assert "created_at of 3 posts, parent_id of 1 post" in report.reading.warnings[0]
    assert threads(stored_posts(store)) == [[LEMONS, "Source?"], [BRIDGE]]


def test_a_file_without_ids_that_has_grown_adds_only_its_new_rows(store, file):
    rows = [f"Tip number {number} came in from the harbour district" for number in range(30)]
    import_files(store, [file("tips.txt", *rows[:3])])
    assert import_files(store, [file("tips.txt", *rows[::-1])]).added == 27


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_a_workspaces_own_export_adds_nothing(store, file, tmp_path, format):
    for name, text in (("a", BRIDGE), ("b", LEMONS)):
        import_files(
            store, [file(f"{name}.csv", "id,text,thread_id", f'1,"{text}",9', "2,Source?,9")], "tips"
        )
    before = stored_posts(store)
    with (tmp_path / f"export.{format}").open("wb") as out:
        export_posts(store, find_stream(store, "tips"), ExportFormat(format), out)
    import_files(store, [tmp_path / f"export.{format}"])
    assert stored_posts(store) == before


@only_sqlite
def test_a_further_small_file_takes_no_more_statements_than_an_early_one(store, file):
    statements, counts = [], []
    event.listen(store.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    for number in range(12):
        statements.clear()
        import_files(
            store, [file("tips.csv", "id,text", f"1,{BRIDGE} in town {number}", "2,Source?")], "tips"
        )
        counts.append(len(statements))
    assert counts[-1] == counts[6]
    assert len(stored_posts(store)) == 24


ROW = st.tuples(st.integers(1, 5), st.none() | st.integers(1, 6))


@given(st.lists(st.lists(ROW, min_size=1, unique_by=lambda row: row[0]), min_size=2, max_size=4))
def test_files_keep_their_own_threads_and_are_recognised_again(files):
    known, expected, first_ids = PostsInMemory(), [], []
    for again in (False, True):
        for number, rows in enumerate(files):
            posts = [
                Post(id=str(own), text=f"Row {own} of file {number}", parent_id=parent and str(parent))
                for own, parent in rows
            ]
            identities = Identities()
            placed = identities.with_unique_ids(list(identities.in_namespaces(posts, known)), known)
            known.add(placed)
            if again:
                assert [one.id for one in placed] == first_ids[number]
            else:
                first_ids.append([one.id for one in placed])
                expected += threads(posts)
    assert threads(known.by_id.values()) == sorted(expected)
