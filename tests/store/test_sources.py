"""The table of sources and the running counts equal what a scan would find, whatever has happened."""

import random
from collections import Counter
from datetime import UTC, datetime

import pytest

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.posts import streams
from chtrumor_core.desk.queue.queue import languages, latest_numbers, latest_position, scoring_state
from chtrumor_core.records.posts import Question
from chtrumor_core.store.live import origins
from tests.workspaces import RANKER, add, assert_sources_are_true, post, score, stored_posts, tweet_id


def number_of(stored):
    return int(stored.id) - int(tweet_id(0))


def any_post(chance):
    """Its copies differ in what they leave out, so later ones complete it or move it under a parent."""
    number = chance.randrange(20)
    known = {
        "parent": chance.randrange(25),
        "language": chance.choice(["en", "fr"]),
        "created_at": datetime(2020, 3, 1 + number, tzinfo=UTC),
    }
    given = {name: value for name, value in known.items() if chance.random() < 0.3}
    cut_off = chance.random() < 0.3
    return post(number, text=f"Post {number}{'…' * cut_off}", cut_off=cut_off, **given)


@pytest.mark.parametrize("seed", range(3))
def test_through_imports_scores_blanking_and_deletions(store, seed):
    chance, done = random.Random(seed), Counter()
    for _ in range(40):
        stored, there = stored_posts(store), streams.all_streams(store)
        action = (
            chance.choice(["import", "import", "score", "label", "blank", "delete"]) if there else "import"
        )
        some = chance.sample(stored, min(len(stored), 3))
        if action == "import":
            add(store, chance.choice("abc"), [any_post(chance) for _ in range(4)])
        elif action == "score":
            score(store, {number_of(one): chance.random() for one in some})
        elif action == "label":
            annotate(store, some[0].id, Question.CHECK_WORTHY, "yes", "ann")
        elif action == "blank":
            with store.writing() as connection:
                origins.blank(connection, some[:1])
        else:
            streams.delete_stream(store, chance.choice(there))
        done[action] += 1
        assert_sources_are_true(store)
    assert len(done) == 5


def test_a_reply_brings_its_source_from_another_stream_until_that_is_deleted(store):
    first = add(store, "first", [post(1, language="fr")])
    score(store, {1: 0.5})
    second = add(store, "second", [post(2, parent=1, language="en")])
    assert (languages(store, second.id), scoring_state(store, second, RANKER, 0).scored) == (["fr"], 1)
    streams.delete_stream(store, first)
    state = scoring_state(store, second, RANKER, 0)
    assert (languages(store, second.id), state.sources, state.scored) == (["en"], 1, 0)


@pytest.mark.parametrize("elsewhere", [0, 10])
def test_new_scores_are_counted_alike_however_busy_other_streams_are(store, elsewhere):
    stream = add(store, "tips", [post(1), post(2), post(3)])
    add(store, "other", [post(n) for n in range(10, 21)])
    score(store, {1: 0.5, 10: 0.5})
    then = latest_numbers(store)[0], latest_position(store)
    score(store, {2: 0.5} | dict.fromkeys(range(11, 11 + elsewhere), 0.5))
    add(store, "tips", [post(10)])
    assert scoring_state(store, stream, RANKER, *then).newer == 2
