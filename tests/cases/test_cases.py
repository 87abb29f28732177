"""Saving, refreshing and deleting case studies."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.cases import cases
from chtrumor_core.desk.claims import claims, triage
from chtrumor_core.desk.live.rechecking import plan_recheck
from chtrumor_core.desk.posts import streams
from chtrumor_core.errors import InputError
from chtrumor_core.records.posts import DELETED_TEXT, Question, Stance, Veracity
from chtrumor_core.store.live import origins
from chtrumor_core.worker.tasks.probing import Prober
from tests.cases.saved import POSTS, model, read, save, study_of
from tests.store.schemas import contents
from tests.workspaces import add, assert_sound, only_sqlite, post, stored_posts, tweet_id


@pytest.fixture
def stream(store):
    return add(store, "tips", [replace(POSTS[0], veracity=Veracity.TRUE), *POSTS[1:]])


def work(store):
    prober = Prober(store, lambda: SimpleNamespace(folder=model(), study=study_of))
    while prober.answer_next():
        pass


def blank(store, gone):
    with store.writing() as connection:
        origins.blank(connection, [gone])


def reasons(store, case_id, in_use=None):
    return cases.changes(store, cases.find_case(store, case_id), in_use or model()).reasons


def test_a_case_keeps_what_was_shown_until_it_is_refreshed(store, stream):
    claim = claims.claim_of(store, tweet_id(0))
    triage.change(store, [claim], "ed", statement="The wells are closed")
    case_id = save(store)
    work(store)
    saved = cases.find_case(store, case_id)
    snapshot = saved.snapshot
    assert snapshot.thread.posts == tuple(POSTS)
    assert (snapshot.reading, snapshot.study) == (read(store)[1], study_of(snapshot.thread))
    assert snapshot.reader.track_record == "On new events, “leans false” was right 6 of 10 times."
    findings = snapshot.findings
    assert (findings.claim, findings.desk_verdict, findings.file_verdict) == (
        "The wells are closed",
        None,
        "true",
    )
    assert reasons(store, case_id) == ()

    add(store, "tips", [post(7, parent=0)])
    annotate(store, tweet_id(0), Question.VERACITY, "false", "ann")
    annotate(store, tweet_id(2), Question.STANCE, "query", "ann")
    newer = model("thread-newer")
    assert cases.find_case(store, case_id) == saved
    assert reasons(store, case_id, newer) == (
        "1 post has joined the conversation.",
        "Another thread model is in use: “otter”.",
        "The claim, a verdict or a label has changed.",
    )
    with pytest.raises(InputError, match="not yet read"):
        cases.refresh_case(store, case_id, newer)
    assert cases.find_case(store, case_id) == saved

    read(store, newer.id)
    cases.refresh_case(store, case_id, newer)
    fresh = cases.find_case(store, case_id)
    assert (fresh.title, fresh.note, len(fresh.snapshot.thread.replies)) == (saved.title, saved.note, 7)
    assert (fresh.snapshot.reader.id, fresh.snapshot.study) == (newer.id, None)
    assert fresh.snapshot.findings.desk_verdict is Veracity.FALSE
    assert fresh.snapshot.findings.stances == {tweet_id(2): Stance.QUERY}
    assert reasons(store, case_id, newer) == ()
    first, earlier = (cases.find_case(store, one.id) for one in cases.all_cases(store))
    assert (first.id, first.is_earlier_version, earlier.is_earlier_version) == (case_id, False, True)
    assert earlier.title.startswith(f"{saved.title} (as of ") and earlier.snapshot == saved.snapshot


@only_sqlite
def test_a_study_joins_only_the_cases_of_the_same_posts(store, stream):
    first = save(store)
    add(store, "tips", [post(7, parent=0)])
    second = save(store)
    work(store)
    third = save(store)  # its study is already there
    assert {one.id: one.has_study for one in cases.all_cases(store)} == {
        first: False,
        second: True,
        third: True,
    }


def test_a_blanked_post_leaves_every_table_even_from_a_page_drawn_earlier(store):
    gone = POSTS[6]
    add(store, "tips", [*POSTS, post(7, parent=0, quoted_text=gone.text)])
    shown = read(store)
    before = save(store)
    work(store)
    blank(store, gone)
    after = cases.save_case(store, *shown, model(), "Late", "", "ann")
    for case_id in (before, after):
        posts = cases.find_case(store, case_id).snapshot.thread.posts
        assert (posts[6].deleted, posts[7].quoted_text, posts[5].text) == (True, DELETED_TEXT, POSTS[5].text)
        assert reasons(store, case_id) == ("A post has been changed or deleted since the model read it.",)
    everything = str(contents(store))
    assert (gone.text in everything, gone.author in everything, POSTS[5].text in everything) == (
        False,
        False,
        True,
    )


def test_a_case_outlives_its_stream_within_reach_of_a_recheck_and_then_frees_its_posts(store):
    linked = [replace(one, url=f"https://x.com/someone/status/{one.id}") for one in POSTS]
    stream = add(store, "tips", [*linked, post(20)])
    first, second = save(store), save(store)
    annotate(store, tweet_id(1), Question.STANCE, "deny", "ann")
    assert streams.deletion_effects(store, stream.id).cases == 2
    streams.delete_stream(store, stream)
    assert cases.find_case(store, first).snapshot.thread.posts == tuple(linked)
    assert reasons(store, first) == ("Its stream has been deleted.",)
    assert plan_recheck(store, None).count() == len(POSTS)
    with pytest.raises(InputError, match="Import it again"):
        cases.refresh_case(store, first, model())

    cases.delete_case(store, first)
    assert len(stored_posts(store)) == len(POSTS)
    cases.delete_case(store, second)
    assert [one.id for one in stored_posts(store)] == [tweet_id(1)]
    assert_sound(store)


def test_a_deleted_cases_link_never_leads_to_another(store, stream):
    first = save(store)
    cases.delete_case(store, first)
    assert save(store) > first
    assert len(stored_posts(store)) == len(POSTS)
    for missing in (first, 0, 10**30):
        with pytest.raises(InputError, match="no case study"):
            cases.find_case(store, missing)


@only_sqlite
def test_the_title_and_note_can_be_changed_within_their_limits(store, stream):
    case_id = save(store)
    cases.reword_case(store, case_id, "  Two\nlines ", "One\n\nTwo ")
    for title, note, cause in ((" ", "", "a title"), ("t" * 151, "", "a title"), ("t", "n" * 2001, "2,001")):
        with pytest.raises(InputError, match=cause):
            cases.reword_case(store, case_id, title, note)
    (listed,) = cases.all_cases(store)
    assert (listed.title, listed.note, listed.replies) == ("Two lines", "One\n\nTwo", 6)


@only_sqlite
def test_the_commands_list_and_export_cases(store, stream, chtrumor, tmp_path):
    assert "no case studies yet" in chtrumor("cases").err
    case_id = save(store, title="What heron42 saw")
    assert chtrumor("cases").out.splitlines()[1].split()[2:] == ["6", "What", "heron42", "saw"]
    plain = chtrumor("export", "case", case_id)
    assert "@heron42" in plain.out and "lacks the measured effects" in plain.err
    work(store)
    file = tmp_path / "talk.html"
    assert chtrumor("export", "case", case_id, "--mask-handles", "-o", file).err == ""
    assert "<title>What @user2 saw</title>" in file.read_text()
    for arguments, cause in [
        (("case",), "Say which"),
        (("case", 99, "-o", file), "no case study 99"),
        (("case", case_id, "-o", tmp_path / "talk.pdf"), "can't write pdf"),
        (("posts", "--mask-handles"), "export case"),
    ]:
        refused = chtrumor("export", *arguments)
        assert refused.failed and cause in refused.err and not refused.out
    assert "@user2" in file.read_text()
