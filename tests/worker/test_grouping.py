from chtrumor_core.desk.background import Duty, retry
from chtrumor_core.desk.claims.related import waiting_count
from chtrumor_core.errors import DownloadError
from chtrumor_core.store import work
from chtrumor_core.store.posts import threads
from chtrumor_core.worker import task
from chtrumor_core.worker.reporter import Reporter
from tests.embedders import WordEmbedder, grouper_with
from tests.workspaces import add, post, read_thread, score, thread_of, tweet_id


def started(store, load=lambda progress: WordEmbedder()):
    grouper = grouper_with(store, load)
    return lambda: [grouper.step() for _ in range(4)] and waiting_count(store)


def error_of(store):
    with store.reading() as connection:
        return work.activity_of(connection, Duty.GROUPING).error


def test_it_follows_behind_scoring_and_rests(store, monkeypatch):
    monkeypatch.setattr(task, "HEAD_START_SECONDS", 0)
    monkeypatch.setattr(task, "PAUSE_PER_SECOND_WORKED", 1e9)
    add(store, "day", map(post, range(3)))
    left_after_work = started(store)
    assert left_after_work() == 3
    score(store, {2: 0.5})
    assert left_after_work() == 2
    score(store, {1: 0.5})
    assert left_after_work() == 2
    score(store, {0: 0.5})
    assert left_after_work() == 0


def test_it_waits_for_an_opened_thread(store, monkeypatch):
    monkeypatch.setattr(task, "HEAD_START_SECONDS", 1e9)
    add(store, "day", [post(0), post(1, parent=0)])
    score(store, {0: 0.5})
    with store.writing() as connection:
        threads.mark_wanted(connection, tweet_id(0))
    left_after_work = started(store)
    assert left_after_work() == 1
    read_thread(store, thread_of(store, tweet_id(0)))
    assert left_after_work() == 0


def test_it_does_not_wait_for_a_ranker_that_has_failed(store):
    add(store, "day", [post(0)])
    Reporter(store, Duty.SCORING).failed("No ranker")
    assert started(store)() == 0


def test_without_its_encoder_it_says_why_and_tries_again_when_asked(store):
    outcomes = [DownloadError("The hub can't be reached."), WordEmbedder()]

    def load(progress):
        if isinstance(outcome := outcomes.pop(0), Exception):
            raise outcome
        return outcome

    add(store, "day", [post(0)])
    score(store, {0: 0.5})
    left_after_work = started(store, load)
    assert (left_after_work(), error_of(store)) == (1, "Posts can't be grouped. The hub can't be reached.")
    retry(store, Duty.GROUPING)
    assert (left_after_work(), error_of(store)) == (0, None)
