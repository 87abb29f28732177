"""Stories in the workspace: placing, deciding, coming back, splitting and merging."""

import pytest

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.claims import claims, handoff, triage
from chtrumor_core.desk.factchecks import fact_checks
from chtrumor_core.desk.posts.streams import delete_stream
from chtrumor_core.desk.queue.standing import standings
from chtrumor_core.desk.stories import arranging, stories
from chtrumor_core.errors import DownloadError, InputError, WorkspaceError
from chtrumor_core.records.posts import Question
from chtrumor_core.records.triage import ClaimState, Field, Status
from chtrumor_core.store.claims.claims import forget_texts
from chtrumor_core.store.claims.triage import new_action
from chtrumor_core.store.factchecks import archives
from chtrumor_core.store.live import origins
from chtrumor_core.store.queue import queue
from chtrumor_core.store.queue.query import Sort
from chtrumor_core.ui.queue.card_face import return_note
from chtrumor_core.worker.tasks import grouping
from tests.embedders import UnsureVerifier, WordEmbedder, group_all
from tests.stories.rumours import BANKS, WELLS, arrive, cards, claim, decide, story, two_rumours
from tests.workspaces import add, copies, only_sqlite, post, rows, score, tweet_id


def edit(store, number, field, value):
    one = story(store, number)
    stories.edit(store, one.id, field, value, [triage.shown_value(one.state, field)], "Ann", new_action())


@pytest.mark.parametrize("whole_up_to", [1000, 0])
def test_the_queue_has_a_card_for_each_story_and_later_wordings_join_it(store, monkeypatch, whole_up_to):
    monkeypatch.setattr(queue, "WHOLE_UP_TO", whole_up_to)
    stream = two_rumours(store)
    assert cards(store, stream) == [(1, 3), (4, 2)]
    assert cards(store, stream, by_story=False) == [(1, 1), (2, 2), (4, 1), (5, 1)]
    arrive(store, {60: f"{BANKS} this friday", 61: f"{BANKS} early june"})
    arrive(store, {8: f"{WELLS} invented people"}, invented=True)
    assert cards(store, stream) == [(1, 3), (4, 4), (8, 1)]
    for sort in (Sort.REACH, Sort.GROWTH, Sort.NEWEST):
        assert cards(store, stream, sort=sort)[0] == (4, 4)
        assert cards(store, stream, sort=sort, search="friday") == [(60, 4)]


def test_a_dismissed_story_comes_back_with_a_new_wording_that_nobody_has_seen(store):
    stream = two_rumours(store)
    drawn = stories.latest_turn(store)
    action = decide(store, 1, Status.DISMISSED)
    assert cards(store, stream) == [(4, 2)]
    triage.undo(store, action, "Ann")
    assert cards(store, stream) == [(1, 3), (4, 2)]

    arrive(store, {6: f"{WELLS} foreign agents"})
    decide(store, 1, Status.DISMISSED, drawn)
    assert cards(store, stream) == [(4, 2), (1, 4)]  # in the place of its new wording
    [back] = [one.back for one in standings(store, [claim(store, 1)], by_story=True).values()]
    assert (back.was, back.new_wordings, back.newest.id) == (Status.DISMISSED, 1, tweet_id(6))
    assert "foreign agents" in return_note(back, *copies(store, 1))
    assert "foreign agents" not in return_note(back, back.newest)  # the card shows it already
    decide(store, 1, Status.DISMISSED)
    assert cards(store, stream) == [(4, 2)]


def test_a_settled_story_comes_back_when_it_grows_sharply(store):
    stream = two_rumours(store)
    decide(store, 1, Status.DISMISSED)
    arrive(store, dict.fromkeys(range(10, 14), f"{WELLS} some farmers"))
    assert cards(store, stream) == [(4, 2)]
    arrive(store, {14: f"{WELLS} angry soldiers"})
    assert cards(store, stream) == [(1, 8), (4, 2)]
    assert story(store, 1).is_back
    stories.settle_again(store, claim(store, 1), "Ann", stories.latest_turn(store))
    arrive(store, dict.fromkeys(range(20, 27), f"{WELLS} some farmers"))
    assert cards(store, stream) == [(4, 2)]


def test_a_story_has_one_check_which_spares_a_wording_with_another(store):
    two_rumours(store)
    arrive(store, {6: f"{WELLS} foreign agents"})
    for field, value in (("statement", "Wells were poisoned."), ("verdict", "False"), ("status", "done")):
        edit(store, 2, Field(field), value)
    assert {(one.verdict, one.status) for one in story(store, 1).states.values()} == {("false", "done")}
    assert len(handoff.finished_checks(store, None).ready) == 1
    with store.writing() as connection:
        archives.mirror_own_checks(connection)
    assert rows(store, "SELECT claim FROM fact_checks") == [("Wells were poisoned.",)]
    assert [event.new for event in stories.history(store, story(store, 1))] == [
        "Wells were poisoned.",
        "false",
        "done",
    ]

    triage.change(store, [claim(store, 6)], "Bo", statement="Agents did it.", verdict="unproven")
    arrive(store, {7: f"{WELLS} masked strangers"})
    edit(store, 1, Field.VERDICT, "Misleading")
    verdicts = [story(store, 1).states[claim(store, number)].verdict for number in (1, 2, 6, 7)]
    assert verdicts == ["misleading", "misleading", "unproven", None]
    stories.settle_again(store, claim(store, 1), "Bo", stories.latest_turn(store))
    assert story(store, 7).states[claim(store, 7)] == story(store, 1).state
    assert len(handoff.finished_checks(store, None).ready) == 2


def test_regrouping_keeps_a_split_a_merge_and_a_name(store):
    two_rumours(store)
    arranging.rename(store, claim(store, 1), " Poisoned  wells ", "Ann")
    arranging.split(store, claim(store, 1), [claim(store, 1)], "Ann")
    arrive(store, {6: f"{WELLS} some angry farmers and soldiers"})
    assert story(store, 1).id != story(store, 2).id
    assert (story(store, 1).name, story(store, 2).name) == (None, "Poisoned wells")

    moved = arranging.merge(store, claim(store, 4), claim(store, 2), "Ann")
    arrive(store, {7: f"{BANKS} this friday"})
    assert story(store, 5).id == story(store, 2).id
    arranging.split(store, claim(store, 2), moved, "Ann")
    assert list(story(store, 4).states) == moved
    with pytest.raises(InputError, match="leave the story empty"):
        arranging.split(store, claim(store, 4), moved, "Ann")


@only_sqlite
def test_a_wording_that_is_split_off_leaves_the_shared_check_behind(store):
    two_rumours(store)
    for field, value in ((Field.VERDICT, "False"), (Field.STATUS, "done")):
        stories.edit(store, claim(store, 1), field, value, ["", "new"], "Ann", new_action())
    shared = story(store, 1).state
    arranging.split(store, claim(store, 1), [claim(store, 2)], "Bo", afresh_as="split")
    assert (story(store, 1).state, story(store, 2).state) == (shared, ClaimState())
    arranging.undo_split(store, claim(store, 1), [claim(store, 2)], "split", "Bo")
    assert not story(store, 1).is_back
    assert (story(store, 2).state.status, story(store, 2).state.rated) == (Status.DONE, "False")


def test_an_undo_of_a_split_that_fails_changes_nothing(store, monkeypatch):
    def fail(*_):
        raise WorkspaceError("The disk is full.")

    two_rumours(store)
    edit(store, 1, Field.VERDICT, "False")
    arranging.split(store, claim(store, 1), [claim(store, 2)], "Bo", afresh_as="split")
    before = story(store, 1), story(store, 2), triage.latest_event(store)
    monkeypatch.setattr(arranging, "_confirmed_in", fail)
    with pytest.raises(WorkspaceError):
        arranging.undo_split(store, claim(store, 1), [claim(store, 2)], "split", "Bo")
    assert (story(store, 1), story(store, 2), triage.latest_event(store)) == before


def test_a_story_outlives_the_claim_that_gave_it_its_id(store):
    stream = two_rumours(store)
    first = claim(store, 1)
    arranging.rename(store, first, "Wells", "Ann")
    claims.merge(store, [first], claim(store, 4), "Ann")
    assert cards(store, stream) == [(1, 3), (2, 2)]
    assert (story(store, 2).name, stories.story_of(store, first).id) == ("Wells", story(store, 4).id)


@only_sqlite
def test_a_blanked_or_deleted_post_leaves_no_vector(store):
    stream = two_rumours(store)
    with store.writing() as connection:
        forget_texts(connection, [tweet_id(1)])
    assert rows(store, "SELECT count(*) FROM story_vectors") == [(3,)]
    delete_stream(store, stream)
    assert rows(store, "SELECT count(*) FROM story_vectors") == [(0,)]
    assert cards(store, arrive(store, {9: f"{WELLS} foreign agents"})) == [(9, 1)]


@only_sqlite
def test_a_story_is_not_headed_by_a_claim_whose_posts_are_gone(store):
    stream = two_rumours(store)
    add(store, "other", copies(store, 2))
    delete_stream(store, stream)
    assert (len(story(store, 2).states), story(store, 2).head) == (2, claim(store, 2))


@only_sqlite
def test_a_claim_that_was_merged_before_there_were_stories_founds_none(store):
    stream = two_rumours(store)
    claims.merge(store, [claim(store, 1)], claim(store, 4), "Ann")
    with store.writing() as connection:
        connection.exec_driver_sql("UPDATE claims SET story_id = NULL")
        connection.exec_driver_sql("DELETE FROM story_vectors")
    group_all(store)
    assert (story(store, 2).id, cards(store, stream)) == (claim(store, 2), [(1, 3), (2, 2)])


@only_sqlite
def test_editing_a_merged_story_erases_nothing_that_its_other_part_holds(store):
    two_rumours(store)
    triage.change(store, [claim(store, 1)], "Ann", status="checking", verdict="false", owner="Ann")
    triage.change(store, [claim(store, 4)], "Bo", status="checking", statement="Banks freeze.", owner="Bo")
    arranging.merge(store, claim(store, 4), claim(store, 1), "Ann")
    edit(store, 1, Field.HARM, "high")
    banks = story(store, 1).states[claim(store, 4)]
    assert (banks.statement, banks.owner, banks.harm) == ("Banks freeze.", "Bo", "high")


@only_sqlite
def test_undoing_a_merge_of_claims_puts_the_claim_back_in_its_story(store):
    stream = two_rumours(store)
    first, into = claim(store, 1), claim(store, 4)
    claims.merge(store, [first], into, "Ann")
    claims.undo_merge(store, first, into, "Ann")
    group_all(store)
    assert cards(store, stream) == [(1, 3), (4, 2)]


@only_sqlite
def test_a_post_whose_text_is_completed_stays_in_the_story_that_a_person_put_it_in(store):
    two_rumours(store)
    arrive(store, {9: "the school will not open again until the… https://t.co/a"}, cut_off=True)
    arranging.merge(store, claim(store, 9), claim(store, 1), "Ann")
    arrive(store, {9: "the school will not open again until the water is clean"})
    assert story(store, 9).id == story(store, 1).id


@only_sqlite
def test_a_merged_story_gets_its_name_back_when_it_is_split_off(store):
    two_rumours(store)
    _, named = arranging.split(store, claim(store, 4), [claim(store, 4)], "Ann")
    arranging.rename(store, named, "Banks", "Ann")
    arranging.merge(store, claim(store, 4), named, "Ann")
    moved = arranging.merge(store, named, claim(store, 1), "Ann")
    arranging.split(store, claim(store, 1), moved, "Ann")
    assert story(store, 4).name == "Banks"


@only_sqlite
def test_confirming_the_desks_own_check_copies_no_posts_text_into_the_history(store):
    two_rumours(store)
    triage.change(store, [claim(store, 1)], "Ann", status="done")
    with store.writing() as connection:
        archives.mirror_own_checks(connection)
    [(number,)] = rows(store, "SELECT number FROM fact_checks")
    fact_checks.decide(store, claim(store, 4), number, True, "Ann")
    [event] = triage.history(store, claim(store, 4))
    assert event.new == f"Confirmed the match with the desk's check of claim {claim(store, 1)}"


@only_sqlite
def test_a_blanked_post_stays_in_its_story_when_someone_labels_it(store):
    two_rumours(store)
    with store.writing() as connection:
        origins.blank(connection, copies(store, 5))
    annotate(store, tweet_id(5), Question.CHECK_WORTHY, "yes", "Ann")
    group_all(store)
    assert story(store, 5).id == story(store, 4).id


def test_repeats_are_all_grouped_before_stories_that_failed_are_retried(store, monkeypatch):
    def load(progress):
        if is_offline:
            raise DownloadError("No network.")
        return WordEmbedder()

    def has_failed():
        try:
            grouper.run_batch()
        except DownloadError:
            return True
        return False

    monkeypatch.setattr(grouping, "CLAIMS_PER_BATCH", 2)
    monkeypatch.setattr(grouping, "_POSTS_PER_STEP", 2)
    add(store, "tips", [post(number, text=f"{WELLS} {number} soldiers") for number in range(8)])
    score(store, dict.fromkeys(range(8), 0.5))
    grouper = grouping.Grouper(store, lambda _: WordEmbedder(), load, lambda _: UnsureVerifier())
    is_offline = True
    # The first batch of claims is full after one step, and the last repeats are grouped in the fourth.
    assert [has_failed() for _ in range(5)] == [False, True, False, False, True]
    assert len(rows(store, "SELECT id FROM claims WHERE story_id IS NULL")) == 8
    is_offline = False
    assert not any(has_failed() for _ in range(4))
    assert not rows(store, "SELECT id FROM claims WHERE story_id IS NULL")
