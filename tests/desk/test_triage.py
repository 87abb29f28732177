from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy.exc import DBAPIError

from chtrumor_core.desk.annotation.annotating import current_labels
from chtrumor_core.desk.claims import claims, newsroom, triage
from chtrumor_core.desk.posts.streams import delete_stream, deletion_effects, rename_stream
from chtrumor_core.desk.queue.views import delete_view, save_view, saved_views
from chtrumor_core.desk.stories.stories import checks_with_status
from chtrumor_core.errors import ChtrumorError, InputError
from chtrumor_core.records.newsroom import Rating
from chtrumor_core.records.posts import Question
from chtrumor_core.records.triage import ClaimState, Field, Harm, Status, Verdict
from tests.workspaces import add, post, rows, tweet_id


@pytest.fixture
def tips(store):
    return add(store, "tips", map(post, range(4)))


@pytest.fixture
def ids(store, tips):
    return [claims.claim_of(store, tweet_id(number)) for number in range(3)]


def state(store, claim_id):
    return triage.states(store, [claim_id])[claim_id]


def story(store, claim_id):
    return [(event.by, event.field, event.old, event.new) for event in triage.history(store, claim_id)]


def test_a_change_sets_only_its_fields_and_says_who_made_it(store, ids):
    triage.change(store, ids[:1], "ann", status=Status.CHECKING, owner="  Bob \n B ", verdict=Verdict.FALSE)
    triage.change(store, ids[:1], "bob", harm=Harm.HIGH, published_url="www.example.org/a", owner="Bob B")
    found = state(store, ids[0])
    assert (found.status, found.owner, found.harm) == (Status.CHECKING, "Bob B", Harm.HIGH)
    assert (found.verdict_by, found.published_url) == ("ann", "https://www.example.org/a")
    assert [by for by, *_ in story(store, ids[0])] == ["ann"] * 3 + ["bob"] * 2
    assert state(store, ids[1]) == ClaimState()
    triage.change(store, ids[:1], "bob", verdict=None)
    assert (state(store, ids[0]).verdict_by, state(store, ids[0]).verdict_at) == (None, None)


def test_people_changing_one_claim_at_once_are_all_in_its_history(store, ids):
    names = [f"person {number}" for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda name: triage.change(store, ids[:1], name, owner=name), names))
    _, _, olds, news = zip(*story(store, ids[0]), strict=True)
    assert sorted(news) == sorted(names)
    assert [*olds, state(store, ids[0]).owner] == [None, *news]


def test_an_action_that_is_sent_again_changes_nothing(store, ids):
    triage.change(store, ids, "ann", action="key", status=Status.DISMISSED)
    triage.change(store, ids[:1], "bob", status=Status.TO_CHECK)
    assert triage.change(store, ids, "ann", action="key", status=Status.DISMISSED).claim_ids == ()
    assert state(store, ids[0]).status is Status.TO_CHECK


def test_undo_takes_back_a_bulk_change_but_not_what_a_colleague_did_since(store, ids):
    triage.change(store, ids[:1], "ann", status=Status.TO_CHECK)
    change = triage.change(store, ids, "ann", status=Status.DISMISSED)
    triage.change(store, ids[2:], "bob", status=Status.CHECKING)
    assert triage.undo(store, change.action, "ann").claim_ids == tuple(ids[:2])
    assert [state(store, one).status for one in ids] == [Status.TO_CHECK, Status.NEW, Status.CHECKING]
    assert triage.undo(store, change.action, "ann").claim_ids == ()
    assert [new for *_, new in story(store, ids[0])] == ["to-check", "dismissed", "to-check"]


def test_undoing_in_reverse_passes_through_every_earlier_state(store, ids):
    statuses = [Status.TO_CHECK, Status.DISMISSED, Status.TO_CHECK, Status.DONE]
    changes = [triage.change(store, ids[:1], "ann", status=status) for status in statuses]
    for change, before in zip(changes[::-1], [Status.NEW, *statuses[:-1]][::-1], strict=True):
        triage.undo(store, change.action, "ann")
        assert state(store, ids[0]).status is before


def test_dismissing_spares_work_in_progress_and_is_no_label(store, tips, ids):
    triage.change(store, ids[:1], "bob", status=Status.DONE)
    triage.change(store, ids, "ann", unless=[Status.DONE], status=Status.DISMISSED)
    statuses = triage.statuses_of_posts(store, [tweet_id(number) for number in range(4)])
    assert list(statuses.values()) == ["done", "dismissed", "dismissed", "new"]
    assert current_labels(store, statuses, tips).of(tweet_id(1), Question.CHECK_WORTHY).value is None


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"status": None}, "not a status"),
        ({"harm": "huge"}, "low, medium, high"),
        ({"owner": "x" * 101}, "1 to 100"),
        ({"statement": "x" * 1001}, "in a note"),
        ({"published_url": "javascript:alert(1)"}, "not a web address"),
        ({"published_url": "https://["}, "not a web address"),
    ],
)
def test_a_bad_value_is_refused_with_all_that_came_with_it(store, ids, fields, reason):
    with pytest.raises(InputError, match=reason):
        triage.change(store, ids, "ann", verdict=Verdict.TRUE, **fields)
    assert story(store, ids[0]) == []


def test_an_unknown_claim_stops_a_bulk_change(store, ids):
    with pytest.raises(InputError, match="no claim 999"):
        triage.change(store, [*ids, 999], "ann", status=Status.DISMISSED)
    assert story(store, ids[0]) == []


def test_notes_keep_their_lines_and_sources(store, ids):
    triage.add_note(store, ids[0], "ann", "One\0\n\n  two \ud83d", ["https://example.org/a"] * 2)
    for text, links in (("", []), ("x" * 20_001, []), ("See", ["file:///a"])):
        with pytest.raises(InputError):
            triage.add_note(store, ids[0], "ann", text, links)
    [note] = triage.notes(store, ids[0])
    assert (note.text, note.links, note.by) == ("One\n\n  two \ufffd", ("https://example.org/a",), "ann")


def test_a_merge_loses_neither_history_and_later_changes_follow_it(store, ids):
    kept, gone, _ = ids
    triage.change(store, [kept], "ann", status=Status.DISMISSED, owner="Ann", statement="Ours")
    triage.change(store, [gone], "bob", status=Status.DONE, owner="Bob", statement="Theirs", verdict="false")
    triage.add_note(store, gone, "bob", "Called the clinic")
    claims.merge(store, [gone], kept, "cat", keep=gone)
    found = state(store, kept)
    assert (found.status, found.owner, found.statement, found.verdict_by) == ("done", "Ann", "Theirs", "bob")
    assert ("bob", Field.OWNER, None, "Bob") in story(store, kept)
    assert [note.text for note in triage.notes(store, kept)] == ["Called the clinic"]
    assert triage.change(store, [gone], "bob", harm=Harm.LOW).claim_ids == (kept,)
    assert [one.head for one in checks_with_status(store, [Status.DONE], None)] == [kept]


@pytest.mark.parametrize("into_the_draft", [True, False])
def test_a_merge_never_pairs_a_verdict_with_another_checks_words_or_link(store, ids, into_the_draft):
    draft, done, _ = ids
    triage.change(store, [draft], "ann", status=Status.CHECKING, statement="It is a hoax", verdict="true")
    published = {"statement": "It works", "published_url": "https://example.org/a"}
    triage.change(store, [done], "bob", status=Status.DONE, verdict="false", **published)
    before = state(store, done)
    kept, gone = (draft, done) if into_the_draft else (done, draft)
    apart = triage.states(store, ids)
    with pytest.raises(claims.ClashError):
        claims.merge(store, [gone], kept, "cat")
    claims.merge(store, [gone], kept, "cat", keep=done)
    assert state(store, kept) == before

    claims.undo_merge(store, gone, kept, "dan")
    assert triage.states(store, ids) == apart
    assert [claims.claim_size(store, one) for one in ids] == [1, 1, 1]
    assert claims.merged_in(store, kept) == []


def test_a_form_saves_only_over_a_value_that_its_editor_saw(store, ids):
    def edit(field, value, *seen, action=None):
        triage.edit(store, ids[0], field, value, seen, "ann", action or f"{field} {value} {seen}")

    edit(Field.STATEMENT, "Wells  shut", "", action="first")
    edit(Field.STATEMENT, "Wells shut today", "", "Wells  shut")
    edit(Field.STATEMENT, "Wells  shut", "", action="first")  # sent again
    with pytest.raises(triage.ConflictError):
        edit(Field.STATEMENT, "Wells open", "")
    assert state(store, ids[0]).statement == "Wells shut today"

    scale = [Rating("Right", Verdict.TRUE), Rating("Hoax", Verdict.FALSE), Rating("Wrong", Verdict.FALSE)]
    edit(Field.VERDICT, "False", "")
    newsroom.set_scale(store, scale)
    desk = newsroom.the_newsroom(store)
    assert desk.place_on_scale(state(store, ids[0])) == (1, 3)
    edit(Field.VERDICT, "Wrong", "False")
    rated = state(store, ids[0])
    assert (rated.verdict, rated.rated, desk.place_on_scale(rated)) == (Verdict.FALSE, "Wrong", (2, 3))
    with pytest.raises(InputError, match="no longer on"):
        edit(Field.VERDICT, "Mostly true", "Wrong")


def test_a_shortlisted_reply_stays_on_the_shortlist_when_its_parent_arrives(store):
    stream = add(store, "tips", [post(2, parent=1)])
    claim_id = claims.claim_of(store, tweet_id(2))
    triage.change(store, [claim_id], "ann", status=Status.TO_CHECK)
    add(store, "tips", [post(1)])
    assert [one.head for one in checks_with_status(store, [Status.TO_CHECK], stream)] == [claim_id]


def test_triage_comes_back_with_a_deleted_streams_posts(store, tips, ids):
    copies = add(store, "copies", [post(9, text="Post 1")])
    assert claims.claim_of(store, tweet_id(9)) == ids[1]
    triage.change(store, ids[:2], "ann", status=Status.DONE)
    effects = deletion_effects(store, tips.id)
    assert (effects.posts, effects.triaged_claims) == (3, 1)
    for stream in (tips, copies):
        delete_stream(store, stream)
    assert rows(store, "SELECT id FROM posts ORDER BY number") == [(tweet_id(0),), (tweet_id(9),)]
    add(store, "again", map(post, range(3)))
    back = claims.claims_of(store, [tweet_id(number) for number in range(3)])
    assert list(triage.statuses_of_posts(store, list(back)).values()) == ["done", "done", "new"]


def test_what_people_entered_outlives_its_stream_and_cannot_be_rewritten(store, tips, ids):
    triage.change(store, ids[:1], "ann", status=Status.TO_CHECK)
    triage.add_note(store, ids[0], "ann", "Called the clinic")
    delete_stream(store, tips)
    for sql in ("DELETE FROM triage_events", "UPDATE triage_events SET action = 'x'"):
        with pytest.raises((DBAPIError, ChtrumorError), match="append-only"), store.writing() as connection:
            connection.exec_driver_sql(sql)
    assert (state(store, ids[0]).status, len(story(store, ids[0]))) == (Status.TO_CHECK, 2)


def test_a_saved_view_follows_its_stream_and_is_never_overwritten(store, tips):
    save_view(store, " Rising ", tips, {"stream": "tips", "sort": "growth", "page": "3"}, "ann")
    with pytest.raises(InputError, match="already a view called “Rising”"):
        save_view(store, "Rising", tips, {}, "bob")
    rename_stream(store, tips, "leads")
    [view] = saved_views(store)
    assert (view.name, view.stream, view.parameters, view.by) == (
        "Rising",
        "leads",
        {"sort": "growth"},
        "ann",
    )
    delete_stream(store, tips)
    assert [one.stream for one in saved_views(store)] == [None]
    delete_view(store, view.id, "ann")
    assert saved_views(store) == []
