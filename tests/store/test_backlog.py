from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.posts.conversation import read_next
from chtrumor_core.records.posts import Question
from chtrumor_core.records.predictions import ScoredPost
from chtrumor_core.store.predictions import backlog, predictions
from tests.workspaces import RANKER, READER, add, only_sqlite, post, read_thread, score, thread_of, tweet_id


def unscored(store, model_id=RANKER):
    with store.reading() as connection:
        return [one.text for one in backlog.unscored_posts(connection, model_id, 99)]


def test_sources_and_labelled_replies_wait_newest_first(store):
    add(store, "tips", [post(1), post(2, parent=1), post(3, parent=1, check_worthy=False), post(4)])
    assert unscored(store) == ["Post 4", "Post 3", "Post 1"]
    score(store, {1: 0.1, 3: 0.3, 4: 0.4})
    assert unscored(store) == []
    annotate(store, tweet_id(2), Question.CHECK_WORTHY, "yes", "ann")
    assert unscored(store) == ["Post 2"]


def test_another_model_starts_afresh_and_the_first_keeps_its_scores(store):
    add(store, "tips", [post(1), post(2, parent=1)])
    score(store, {1: 0.1})
    with store.writing() as connection:
        backlog.flag_unscored(connection, "another")
    assert (unscored(store, "another"), unscored(store)) == (["Post 1"], [])


def test_a_completed_text_is_scored_again(store):
    short = post(1, text="Half…", cut_off=True)
    add(store, "tips", [short])
    score(store, {1: 0.1})
    add(store, "tips", [post(1, text="Half and the rest")])
    with store.writing() as connection:  # the model was still at work on the short one
        predictions.save_scores(connection, RANKER, [ScoredPost(short, 0.1, False)])
    assert unscored(store) == ["Half and the rest"]


def test_an_opened_thread_comes_first_then_the_highest_scored(store):
    add(store, "tips", [one for n in (10, 20, 30) for one in (post(n), post(n + 1, parent=n))])
    score(store, {10: 0.2, 20: 0.9})
    read_next(store, thread_of(store, tweet_id(30)))
    with store.reading() as connection:
        assert backlog.wanted_thread(connection, READER) == tweet_id(30)
        assert backlog.unread_threads(connection, READER, RANKER, 9) == [tweet_id(n) for n in (20, 10, 30)]


@only_sqlite
def test_finding_nothing_to_do_reads_next_to_nothing(store):
    add(store, "tips", [*(post(n) for n in range(2000)), *(post(2000 + n, parent=n) for n in range(30))])
    score(store, dict.fromkeys(range(2000), 0.5))
    for number in range(30):
        read_thread(store, thread_of(store, tweet_id(number)))
    instructions = []
    with store.reading() as connection:
        connection.connection.driver_connection.set_progress_handler(lambda: instructions.append(1), 1)
        assert not (backlog.has_flagged_posts(connection) or backlog.has_flagged_threads(connection))
        assert not (
            backlog.unscored_posts(connection, RANKER, 48) or backlog.wanted_thread(connection, READER)
        )
    assert 0 < len(instructions) < 200
