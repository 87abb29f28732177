"""A large stream is walked from the top, and lists what a small one would."""

import itertools
import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from chtrumor_core.desk.annotation import queues
from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.annotation.queues import Assignment, next_batch
from chtrumor_core.desk.annotation.suggestions import ModelIds
from chtrumor_core.desk.claims import claims, triage
from chtrumor_core.desk.posts.streams import find_stream
from chtrumor_core.desk.queue.queue import listing, queue_page, reaching
from chtrumor_core.records.labels import ANSWERS, PickedBy
from chtrumor_core.records.posts import Question, Stance
from chtrumor_core.records.triage import Status
from chtrumor_core.store.queue import queue, shortcuts
from chtrumor_core.store.queue.query import NOBODY, QueueQuery, Sort
from chtrumor_core.worker.tasks import indexing
from tests.workspaces import RANKER, READER, add, post, score, tweet_id

START = datetime(2020, 3, 1, tzinfo=UTC)
WORDS = ["garlic", "masts", "5G", "cure", "school", "closed", "today"]
FILTERS = [
    {},
    {"search": "garlic 5g"},
    {"search": tweet_id(200)},
    {"has_replies": True},
    {"check_worthy": True},
    {"unlabelled": True},
    {"language": "fr"},
    {"latest": timedelta(days=2)},
    {"before": START + timedelta(days=3), "language": "en"},
    {"denial_share": 0.5},
    {"statuses": frozenset({Status.TO_CHECK})},
    {"statuses": frozenset(Status) - {Status.DISMISSED}},
    {"owner": "ann"},
    {"owner": NOBODY},
    {"already_checked": False},
]


@pytest.fixture
def query(store):
    """Of 60 sources with some copies, beside another stream. No two share a score or a time."""
    chance = random.Random(0)
    texts = [" ".join(chance.choices(WORDS, k=5)) for _ in range(50)]
    hours = chance.sample(range(240), 70)
    sources = [
        post(
            n,
            text=chance.choice(texts),
            created_at=START + timedelta(hours=hours[n]) if n > 1 else None,
            language=chance.choice(["en", "en", "fr"]),
            likes=chance.randrange(9),
            check_worthy=chance.choice([None, True]),
        )
        for n in range(70)
    ]
    # Each thread has a number of replies of its own, and so a weight.
    replies = [
        post(200 + 10 * parent + n, parent=parent, stance=Stance.DENY if n < 2 else Stance.COMMENT)
        for parent in range(6)
        for n in range(parent + 1)
    ]
    stream = add(store, "large", sources[:60] + replies)
    add(store, "other", sources[55:])
    score(store, {n: chance.random() for n in range(70) if n != 30})
    placed = claims.claims_of(store, [tweet_id(n) for n in range(10, 70)])
    triage.change(store, {placed[tweet_id(n)] for n in (11, 12, 13)}, "ann", status="to-check", owner="ann")
    triage.change(store, {placed[tweet_id(n)] for n in (14, 15)}, "ann", status="dismissed")
    annotate(store, tweet_id(16), Question.CHECK_WORTHY, "no", "ann")
    return QueueQuery(stream_id=stream.id, model_id=RANKER, grouped=True)


def as_large(monkeypatch):
    monkeypatch.setattr(queue, "WHOLE_UP_TO", 0)
    monkeypatch.setattr(queue, "_FIRST_CARDS", 5)
    monkeypatch.setattr(queue, "_CARDS_FROM_ONE_SCAN", 7)


def cards(listed):
    return list(zip(listed.keys, listed.ranks, strict=True)), listed.leads, listed.period


@pytest.mark.slow
def test_every_sort_and_filter_gives_the_same_cards(store, query, monkeypatch):
    views = [replace(query, sort=sort, **asked) for sort, asked in itertools.product(Sort, FILTERS)]
    views += [replace(query, grouped=False, sort=sort) for sort in Sort]
    whole = [cards(listing(store, view)) for view in views]
    assert all(found for found, *_ in whole)
    as_large(monkeypatch)
    monkeypatch.setattr(indexing, "_LEFT_UNINDEXED", 0)
    assert indexing.Indexer(store).step()
    for few in (1, 100):  # by walking, and from the filter's own index
        monkeypatch.setattr(shortcuts, "FEW", few)
        for view, expected in zip(views, whole, strict=True):
            assert cards(reaching(store, listing(store, view), 1)) == expected, (few, view)


def test_the_list_grows_as_it_is_read_and_no_card_moves_or_comes_twice(store, query, monkeypatch):
    query = replace(query, statuses=frozenset(Status) - {Status.DISMISSED})
    expected = [entry.scored.post.id for n in (1, 2, 3) for entry in queue_page(store, query, n).entries]
    as_large(monkeypatch)
    monkeypatch.setattr(queue, "_FIRST_CARDS", 20)
    held = listing(store, query)
    first = queue_page(store, held, 1)
    assert (first.matching, first.is_complete) == (20, False)
    triage.change(store, [key for key in held.keys if key > 0][:3], "ann", status="dismissed")
    alone = [entry.scored.post.id for entry in first.entries if entry.claim_id is None]
    assert alone
    longer = reaching(store, held, 2)
    assert [one.scored.post.id for n in (1, 2, 3) for one in queue_page(store, longer, n).entries] == expected
    assert queue_page(store, held, 999).number == queue_page(store, longer, 1).pages
    claims.claims_of(store, alone)
    shown = [
        one.scored.post.id for n in (2, 3) for one in queue_page(store, reaching(store, held, 2), n).entries
    ]
    assert not set(shown) & set(alone)


def test_a_card_far_down_a_large_stream_has_no_rank(store, query, monkeypatch):
    query = replace(query, language="fr")
    ranks = list(listing(store, query).ranks)
    as_large(monkeypatch)
    monkeypatch.setattr(queue, "_RANKED_BEYOND", 20)
    assert min(ranks) <= 20 < max(ranks)
    assert list(listing(store, query).ranks) == [rank if rank <= 20 else queue.NO_RANK for rank in ranks]


@pytest.mark.parametrize("question", [Question.CHECK_WORTHY, Question.STANCE])
def test_annotators_are_dealt_the_same_from_a_pool_that_keeps_ahead(store, query, monkeypatch, question):
    stream, models = find_stream(store, "large"), ModelIds(RANKER, READER)

    def dealt(picked_by, name):
        asked = Assignment(stream=stream, question=question, queue=picked_by, annotator=name)
        return [item.post.id for item in next_batch(store, asked, models, 2).items]

    ordered = [PickedBy.TOP, PickedBy.UNCERTAIN, PickedBy.MODEL_DISAGREES]
    whole = [dealt(picked_by, "ben") for picked_by in ordered]
    as_large(monkeypatch)
    monkeypatch.setattr(queues, "_POOL_STEP", 2)
    assert [dealt(picked_by, "ben") for picked_by in ordered] == whole
    assert dealt(PickedBy.RANDOM, "ben") == dealt(PickedBy.RANDOM, "cy")
    answered = []
    while batch := dealt(PickedBy.RANDOM, "ben"):
        for post_id in batch:
            annotate(store, post_id, question, ANSWERS[question][0], "ben")
        answered += batch
    assert len(answered) == len(set(answered)) == (60 if question is Question.CHECK_WORTHY else 27)


def test_what_others_chose_to_label_stays_out_of_the_random_queue(store, monkeypatch):
    stream = add(store, "large", [post(n) for n in range(200)])
    as_large(monkeypatch)
    monkeypatch.setattr(queues, "_POOL_STEP", 20)
    asked = Assignment(stream=stream, question=Question.CHECK_WORTHY, queue=PickedBy.RANDOM, annotator="ben")
    models = ModelIds(RANKER, READER)
    before = next_batch(store, asked, models, 40)
    for number in range(19):
        annotate(store, tweet_id(number), Question.CHECK_WORTHY, "yes", "ann")
    after = next_batch(store, asked, models, 40)
    assert [one.post.id for one in after.items] == [one.post.id for one in before.items]
    assert (after.beyond, after.is_complete) == (0, False)
    assert next_batch(store, replace(asked, queue=PickedBy.TOP), models, 40).waiting == 200
