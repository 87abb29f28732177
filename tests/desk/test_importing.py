import io
import json
import zipfile
from pathlib import Path
from subprocess import PIPE

import pytest

from chtrumor_core.desk.annotation.annotating import annotate, current_labels
from chtrumor_core.desk.background import submit_upload
from chtrumor_core.desk.posts import importing
from chtrumor_core.desk.posts.exporting import ExportFormat, export_posts
from chtrumor_core.desk.posts.importing import import_files, import_sample
from chtrumor_core.desk.posts.streams import all_streams, delete_stream, find_stream
from chtrumor_core.desk.posts.trying import keep_thread, thread_in
from chtrumor_core.desk.queue.queue import queue_page
from chtrumor_core.errors import InputError
from chtrumor_core.readers import ReadOptions, read_posts
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import DELETED_TEXT, Question
from chtrumor_core.store.annotation import annotations
from chtrumor_core.store.live import origins
from chtrumor_core.store.queue.queue import QueueQuery
from chtrumor_core.worker.tasks.importing import Importer
from tests.workspaces import (
    RANKER,
    add,
    assert_sound,
    only_sqlite,
    post,
    python,
    rows,
    score,
    stored_posts,
    thread_of,
    tweet_id,
)

HEADER = "id,text,parent_id,conversation_id\n"
# A reply before its parent, a reply that both share, a parent and a conversation that are not posts.
NUMBERED = {
    "a": "1,A claim,,\n2,Really?,1,\n3,A orphan,5,\n4,A chat,,c1\n",
    "b": "5,B other,,\n3,B early reply,1,\n1,B claim,,\n2,Really?,1,\n4,B chat,,c1\n",
    "c": "1,C claim,,\n2,C reply,1,\n",
}
THREADS = [
    ["A chat"],
    ["A claim", "Really?"],
    ["A orphan"],
    ["B chat"],
    ["B claim", "B early reply", "Really?"],
    ["B other"],
    ["C claim", "C reply"],
]


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return path

    return write


@pytest.fixture
def numbered(write):
    return {name: write(f"{name}.csv", HEADER + table) for name, table in NUMBERED.items()}


def thread_texts(posts):
    return sorted([one.text for one in thread.posts] for thread in find_threads(posts))


def test_importing_twice_adds_nothing(store):
    def everything():
        return [
            rows(store, f"SELECT * FROM {name}")
            for name in ("posts", "memberships", "annotations", "threads")
        ]

    first = import_sample(store)
    before = everything()
    second = import_sample(store)
    assert first.added == second.already_there == len(before[0]) > 0
    assert (first.already_there, second.added, second.labels) == (0, 0, 0)
    assert everything() == before


def test_the_report_counts_each_kind_of_row(store, write):
    add(store, "tips", [post(1)])
    table = f"id,text,check_worthy\n{tweet_id(1)},Post 1,\n{tweet_id(2)},New,1\n{tweet_id(3)},,\n"
    report = import_files(store, [write("tips.csv", table)])
    assert report.summary() == "tips: 1 added, 1 already there, 1 rejected, 1 gold label."


def test_an_unreadable_file_leaves_no_stream(store, write):
    with pytest.raises(InputError, match="empty"):
        import_files(store, [write("tips.csv", "")])
    assert all_streams(store) == []


def test_a_second_copy_fills_gaps_and_overwrites_nothing(store):
    add(store, "one", [post(1, author="ann")])
    add(store, "two", [post(1, text="post 1 https://t.co/a", author="bo", likes=3)])
    assert stored_posts(store) == [post(1, author="ann", likes=3)]


@pytest.mark.parametrize("commands", ["a b c", "abc", "cba", "b ac", "a cab", "bc ab"])
def test_numbered_files_stay_apart_however_they_are_imported(store, numbered, monkeypatch, commands):
    monkeypatch.setattr(importing, "_POSTS_PER_TRANSACTION", 1)
    for names in commands.split():
        import_files(store, [numbered[name] for name in names], "tips")
    assert thread_texts(stored_posts(store)) == THREADS
    for names in ("abc", "bca", "a", "b", "c"):
        assert import_files(store, [numbered[name] for name in names], "tips").added == 0
    assert thread_texts(stored_posts(store)) == THREADS


@pytest.mark.parametrize("held_bytes", [0, 1000])
def test_numbered_files_stay_apart_when_only_read(numbered, monkeypatch, held_bytes):
    monkeypatch.setattr("chtrumor_core.readers.limits.HELD_IN_MEMORY_BYTES", held_bytes)
    assert thread_texts(read_posts(list(numbered.values()))) == THREADS


def test_a_numbered_file_finds_its_posts_after_an_earlier_one_is_deleted(store, numbered):
    for name in "abc":
        import_files(store, [numbered[name]])
    annotate(store, "1~3", Question.VERACITY, "false", "ann")
    for name in "ac":
        delete_stream(store, find_stream(store, name))
    assert import_files(store, [numbered["b"]]).added == 0
    import_files(store, [numbered["c"]])
    source, reply = stored_posts(store, find_stream(store, "c"))
    assert (source.id, reply.parent_id) == ("1~3", "1~3")


def test_a_file_of_further_replies_continues_its_own_stream(store, numbered, write):
    for name in "ac":
        import_files(store, [numbered[name]])
    import_files(store, [write("more.csv", HEADER + "9,C late reply,1,\n")], "c")
    assert ["C claim", "C reply", "C late reply"] in thread_texts(stored_posts(store))


def test_an_edited_row_is_kept_beside_the_old_one(store, numbered, write):
    import_files(store, [numbered["a"]])
    edited = write("a.csv", HEADER + NUMBERED["a"].replace("A chat", "A natter"))
    first, second = import_files(store, [edited]), import_files(store, [edited])
    assert (first.added, second.added) == (1, 0)
    assert "4~v2" in first.reading.warnings[0]
    assert [(one.id, one.text) for one in stored_posts(store)[3:]] == [("4", "A chat"), ("4~v2", "A natter")]


@pytest.mark.parametrize("post_id", ["7", tweet_id(7)])
def test_a_table_its_json_and_its_labels_are_read_together(store, write, post_id):
    paths = [
        write("dev.tsv", f"tweet_id\ttweet_text\tcheck_worthiness\n{post_id}\tA claim\t1\n"),
        write("dev.json", {"id_str": post_id, "text": "A claim", "user": {"screen_name": "ann"}}),
        write("key.json", {"subtaskbenglish": {post_id: "false"}}),
    ]
    import_files(store, paths)
    (stored,) = stored_posts(store)
    labelled = current_labels(store, [post_id], None).applied(stored)
    assert (labelled.author, labelled.check_worthy, labelled.veracity) == ("ann", True, "false")


def x_reply(number, parent):
    embedded = {"type": "replied_to", "id": tweet_id(parent), "text": "Embedded"}
    return json.dumps({"id": tweet_id(number), "text": f"Reply {number}", "referenced_tweets": [embedded]})


def test_an_embedded_parent_is_context_until_it_arrives(store, write):
    replies = write("tips.jsonl", f"{x_reply(2, 1)}\n{x_reply(3, 1)}")
    report = import_files(store, [replies])
    assert (report.added, report.already_there, report.context) == (2, 0, 1)
    assert "1 more kept as context" in report.summary()
    score(store, {1: 0.5})
    query = QueueQuery(stream_id=find_stream(store, "tips").id, model_id=RANKER)
    (entry,) = queue_page(store, query, 1).entries
    assert (entry.scored.post.text, entry.scored.post.context, entry.replies) == ("Embedded", True, 2)

    report = import_files(store, [write("own.csv", f"id,text\n{tweet_id(1)},Its own words\n")], "tips")
    assert (report.added, report.already_there, report.context) == (1, 0, 0)
    import_files(store, [replies])
    assert [(one.text, one.context) for one in stored_posts(store)][-1] == ("Its own words", False)


def test_a_parent_that_comes_long_after_its_reply_is_not_context(store, write, monkeypatch):
    monkeypatch.setattr("chtrumor_core.readers.limits.HELD_IN_MEMORY_BYTES", 0)
    own = json.dumps({"id": tweet_id(1), "text": "Its own words", "public_metrics": {}})
    report = import_files(store, [write("tips.jsonl", "\n".join([x_reply(2, 1), x_reply(3, 1), own]))])
    assert (report.added, report.context) == (3, 0)
    assert {one.text for one in stored_posts(store)} == {"Reply 2", "Reply 3", "Its own words"}


def test_a_column_of_notes_called_context_marks_nothing(write):
    (only,) = read_posts(write("tips.csv", "id,text,context\n1,A claim,Seen on a poster\n"))
    assert not only.context


STOP_IN_THE_SECOND_BATCH = """
import sys
from pathlib import Path
from chtrumor_core.desk.posts import importing
from chtrumor_core.store import Store

def save_and_stop(connection, batch, *rest, save=importing._save_gold_labels):
    saved = save(connection, batch, *rest)
    if batch[0].text != "Row 1":
        print("writing", flush=True)
        sys.stdin.read()
    return saved

importing._POSTS_PER_TRANSACTION, importing._save_gold_labels = 100, save_and_stop
importing.import_files(Store.open(), [Path(sys.argv[1])])
"""


def test_an_import_that_was_killed_can_be_run_again(store, write, numbered):
    import_files(store, [numbered["c"]])
    lines = (f"{n},Row {n},{'' if n % 7 == 1 else n - 1},{n % 2}\n" for n in range(1, 351))
    path = write("big.csv", "id,text,parent_id,check_worthy\n" + "".join(lines))
    with python("-c", STOP_IN_THE_SECOND_BATCH, path, stdin=PIPE, stdout=PIPE) as process:
        assert process.stdout.readline() == "writing\n"
        process.kill()
    report = import_files(store, [path])
    assert (report.added, report.already_there, report.labels) == (250, 100, 250)
    assert rows(store, "SELECT replies, count(*) FROM threads GROUP BY 1 ORDER BY 1") == [(1, 1), (6, 50)]
    assert_sound(store)


def test_a_later_quotation_does_not_bring_back_a_deleted_post(store):
    add(store, "tips", [post(1, text="The wells are closed"), post(2)])
    with store.writing() as connection:
        origins.blank(connection, stored_posts(store)[:1])
    quoting = [post(n, quoted_text="The wells are closed") for n in (2, 3)]
    add(store, "tips", [*quoting, post(4, quoted_text="Something else")])
    assert [one.quoted_text for one in stored_posts(store)[1:]] == [
        DELETED_TEXT,
        DELETED_TEXT,
        "Something else",
    ]


CHAT = "25/11/2023, 21:05 - +44 7700 900123: The bridge is shut, says @447700900456\n"


def test_senders_whose_numbers_end_alike_stay_apart(store, tmp_path):
    senders = ("+44 7700 900123", "+44 7700 911123", "+44 7700 900123")
    lines = (f"25/11/2023, 21:0{n} - {sender}: Message {n}\n" for n, sender in enumerate(senders))
    (path := tmp_path / "chat.txt").write_text("".join(lines))
    importing.import_files(store, [path])
    assert [post.author for post in stored_posts(store)] == ["+44 •••123", "+44 •••123 (2)", "+44 •••123"]


def test_dates_that_a_second_import_fills_in_are_reported(store, tmp_path):
    (path := tmp_path / "chat.txt").write_text("03/04/2023, 21:05 - Ann: The bridge is shut\n")
    importing.import_files(store, [path])
    report = importing.import_files(store, [path], options=ReadOptions(day_first=True))
    assert any("Updated: created_at of 1 post" in warning for warning in report.reading.warnings)


def test_phone_numbers_are_stored_only_on_request(store, tmp_path):
    (path := tmp_path / "chat.txt").write_text(CHAT)
    importing.import_files(store, [path])
    (post,) = stored_posts(store)
    assert (post.author, post.text) == ("+44 •••123", "The bridge is shut, says @•••456")
    importing.import_files(store, [path], options=ReadOptions(keep_phone_numbers=True))
    assert [post.author for post in stored_posts(store)] == ["+44 7700 900123"]


@only_sqlite
def test_the_phone_number_in_a_chats_file_name_is_stored_nowhere(store, tmp_path):
    name, zipped = "WhatsApp Chat with \u202a+44\xa07700\xa0900123\u202c", io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr(f"{name}.txt", CHAT * 2)  # the repeat causes a warning that names the file
    submit_upload(store, {f"{name}.zip": zipped}, importing.stream_name_for(Path(f"{name}.zip")))
    assert Importer(store).step()
    stored = str([rows(store, f"SELECT * FROM {table}") for table in ("jobs", "streams", "posts")])
    assert "WhatsApp Chat with +44 •••123" in stored
    assert "2 added" in stored and "7700" not in stored


def test_a_labelling_tools_votes_keep_their_annotators(store, tmp_path):
    task = {"text": "The bridge is shut", "label": "checkworthy", "_task_hash": 1}
    tasks = [
        task | {"_session_id": "ann", "answer": "accept"},
        task | {"_session_id": "bo", "answer": "reject"},
    ]
    (path := tmp_path / "tasks.json").write_text(json.dumps(tasks))
    assert [importing.import_files(store, [path]).votes for _ in range(2)] == [2, 0]
    (post,) = stored_posts(store)
    with store.reading() as connection:
        label = annotations.labels_of(connection, [post.id], None).of(post.id, Question.CHECK_WORTHY)
    assert (label.votes, label.from_file) == ({"ann (Prodigy)": "yes", "bo (Prodigy)": "no"}, None)


def test_pasted_posts_without_parents_do_not_join_stored_threads(store):
    add(store, "monday", [post(0), post(1, parent=0)])
    add(store, "tuesday", [post(2), post(3, parent=2)])
    rows = [f"{tweet_id(number)},Post {number}" for number in (0, 2)]
    thread = thread_in("\n".join(["tweet_id,text,author", *(f"{row},ann" for row in rows)])).thread
    keep_thread(store, thread, "pasted")
    assert [len(thread_of(store, one).posts) for one in (tweet_id(0), tweet_id(2), thread.id)] == [2, 2, 2]
    assert thread_of(store, tweet_id(2)).source.parent_id is None


@only_sqlite
def test_the_labels_of_checkthats_other_tasks_are_stored_as_their_own_questions(store, tmp_path):
    for task, label in (("1A_checkworthy", 0), ("1B_claim", 1), ("1C_harmful", 0)):
        path = tmp_path / f"CT22_english_{task}_dev.tsv"
        path.write_text(f"tweet_id\ttweet_text\tclass_label\n{tweet_id(1)}\tThe bridge is shut\t{label}\n")
        assert importing.import_files(store, [path], "2022").labels == 1
    for format in ExportFormat:
        with (path := tmp_path / f"out.{format}").open("wb") as out:
            export_posts(store, None, format, out)
        (post,) = read_posts([path])
        assert (post.check_worthy, post.makes_claim, post.harmful) == (False, True, False)
