import pytest

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.claims.claims import claim_of
from chtrumor_core.desk.claims.triage import change
from chtrumor_core.desk.queue.queue import (
    PAGE_SIZE,
    Neighbours,
    ScoringState,
    latest_numbers,
    neighbours,
    queue_page,
    scoring_state,
)
from chtrumor_core.records.outputs import CLAIM, HARM
from chtrumor_core.records.posts import Question
from chtrumor_core.records.predictions import CantJudge, Phrase, ScoredPost, Sentence
from chtrumor_core.records.triage import SHORTLIST
from chtrumor_core.store.predictions import backlog
from chtrumor_core.store.predictions.predictions import save_scores
from chtrumor_core.store.queue.query import QueueQuery
from tests.workspaces import RANKER, add, copies, post, score, tweet_id


def query(stream, **filters):
    return QueueQuery(stream_id=stream.id, model_id=RANKER, **filters)


def listed(store, stream, page=1, **filters):
    """Each card's post number, by its rank."""
    entries = queue_page(store, query(stream, **filters), page).entries
    return {entry.rank: int(entry.scored.post.id) - int(tweet_id(0)) for entry in entries}


@pytest.fixture
def tips(store):
    stream = add(
        store,
        "tips",
        [
            post(3, text="100% safe, they don’t say", check_worthy=False),
            post(1, text="100 doses of snake_oil", author="Ann"),
            post(2, text='ÉCOLE fermée; "snake oil" C:\\x', quoted_text="Вакцина 新冠"),
            post(4, text="oil the snake"),
            post(5, text="Debunked here", parent=2),
            post(6, text="Not scored yet"),
        ],
    )
    score(store, {1: 0.5, 2: 0.9, 3: 0.5, 4: 0.49, 5: 1.0})
    return stream


def test_sources_are_ranked_by_score_and_ties_by_the_streams_order(store, tips):
    assert list(listed(store, tips).items()) == [(1, 2), (2, 3), (3, 1), (4, 4)]
    assert [entry.replies for entry in queue_page(store, query(tips), 1).entries] == [1, 0, 0, 0]
    assert listed(store, add(store, "other", copies(store, 1, 3))) == {1: 1, 2: 3}


def test_a_stream_of_replies_shows_their_source_once(store, tips):
    assert listed(store, add(store, "replies", [post(7, parent=2), post(8, parent=5)])) == {1: 2}


def test_search(store, tips):
    found = {
        "%": [3],
        "100%": [3],
        "_": [1],
        "snake_oil": [1],
        "\\": [2],
        "/": [],
        "OIL snake": [2, 1, 4],
        '"snake oil"': [2],
        "“oil the” snake": [4],
        '"': [2],
        "don't": [3],
        "don’t": [3],
        "' OR 1=1 --": [],
        "école": [2],
        "ВАКЦИНА 新冠": [2],
        "debunked": [2],
        "@ann": [1],
        tweet_id(5): [2],
        "  ": [2, 3, 1, 4],
        "x" * 100_000: [],
        "z " * 5000: [],
    }
    assert {search: list(listed(store, tips, search=search).values()) for search in found} == found


def test_filters_keep_the_ranks(store, tips):
    assert listed(store, tips, has_replies=True) == {1: 2}
    assert listed(store, tips, check_worthy=True, search="100") == {2: 3, 3: 1}
    assert listed(store, tips, check_worthy=True, unlabelled=True) == {1: 2, 3: 1}


def test_unlabelled_follows_answers_undo_and_the_streams_own_gold(store, tips):
    for number, answer in ((1, "yes"), (2, "yes"), (2, None)):
        annotate(store, tweet_id(number), Question.CHECK_WORTHY, answer, "ann")
    annotate(store, tweet_id(4), Question.VERACITY, "true", "ann")
    assert listed(store, tips, unlabelled=True) == {1: 2, 4: 4}
    assert listed(store, add(store, "other", copies(store, 3)), unlabelled=True) == {1: 3}


def test_a_list_holds_still_while_scoring_goes_on(store, tips):
    before, (latest, _) = listed(store, tips), latest_numbers(store)
    assert scoring_state(store, tips, RANKER, latest) == ScoringState(sources=5, scored=4, newer=0)
    score(store, {6: 0.99})
    assert listed(store, tips, scored_up_to=latest) == before
    assert listed(store, tips)[1] == 6
    assert scoring_state(store, tips, RANKER, latest) == ScoringState(sources=5, scored=5, newer=1)


def test_paging_and_neighbours(store):
    numbers = list(range(2 * PAGE_SIZE + 1))
    stream = add(store, "tips", map(post, numbers))
    empty = queue_page(store, query(stream), 3)
    assert (empty.entries, empty.number, empty.pages, empty.matching) == ([], 1, 1, 0)
    score(store, dict.fromkeys(numbers, 0.5))
    assert [n for page in (1, 2, 3) for n in listed(store, stream, page).values()] == numbers
    assert [queue_page(store, query(stream), page).number for page in (-1, 99)] == [1, 3]

    def around(number, **filters):
        return neighbours(store, query(stream, **filters), tweet_id(number))

    assert around(0) == Neighbours(None, tweet_id(1), 1)
    assert around(PAGE_SIZE) == Neighbours(tweet_id(PAGE_SIZE - 1), tweet_id(PAGE_SIZE + 1), 2)
    assert around(numbers[-1]) == Neighbours(tweet_id(numbers[-2]), None, 3)
    assert around(17, search="7") == Neighbours(tweet_id(7), tweet_id(27), 1)
    assert around(18, search="7") == Neighbours()


def test_the_models_details_are_kept_and_filter_the_queue(store):
    stream = add(store, "tips", [post(number) for number in range(1, 5)])
    scored = [
        ScoredPost(post(1), 0.9, False, {"claim": 0.9, "harm": 0.9}, CantJudge.NOT_ENGLISH),
        ScoredPost(post(2), 0.8, False, {"claim": 0.5, "harm": 0.1}, None, (Phrase(0, 4, -0.25),)),
        ScoredPost(
            post(3), 0.3, False, {"claim": 0.4, "harm": HARM.threshold}, sentence=Sentence("Post", 0, 4)
        ),
        ScoredPost(post(4), 0.2, False),
    ]
    with store.writing() as connection:
        save_scores(connection, RANKER, scored)
    kept = [entry.scored for entry in queue_page(store, query(stream), 1).entries]
    assert [(one.claim, one.harm, one.cant_judge, one.phrases) for one in kept] == [
        (one.claim, one.harm, one.cant_judge, one.phrases) for one in scored
    ]
    assert listed(store, stream, check_worthy=True) == listed(store, stream, marked=(CLAIM,)) == {2: 2}
    assert listed(store, stream, marked=(HARM,)) == {3: 3}


@pytest.mark.parametrize("parent_first", [False, True])
def test_a_shortlisted_reply_stays_when_its_parent_arrives(store, parent_first):
    stream = add(store, "tips", [post(1, parent=0, text="Garlic cures it"), post(3, parent=2)])
    score(store, {1: 0.9, 3: 0.8})
    claim_id = claim_of(store, tweet_id(1))
    add(store, "tips", [post(0)] * parent_first)
    change(store, [claim_id], "ann", status="to-check")
    add(store, "tips", [post(0), post(2)])
    score(store, {0: 0.2, 2: 0.1})
    assert listed(store, stream, grouped=True) == {1: 1, 2: 0, 3: 2}
    assert listed(store, stream, grouped=True, statuses=frozenset(SHORTLIST), search="garlic") == {1: 1}
    with store.writing() as connection:
        backlog.flag_unscored(connection, "another ranker")
        assert tweet_id(1) in [one.id for one in backlog.unscored_posts(connection, "another ranker", 9)]
