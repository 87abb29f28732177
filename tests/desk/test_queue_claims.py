"""The queue by claim: its figures, sorts and triage filters."""

from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.claims import claims, triage
from chtrumor_core.desk.factchecks import fact_checks
from chtrumor_core.desk.factchecks.archives import import_sample_fact_checks
from chtrumor_core.desk.queue.queue import Neighbours, listing, neighbours, queue_page
from chtrumor_core.desk.queue.view import NOT_DISMISSED
from chtrumor_core.records.posts import Question
from chtrumor_core.records.triage import Status
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.queue.query import NOBODY, QueueQuery, Sort
from chtrumor_core.ui.shared.location import QueueView
from tests.workspaces import RANKER, READER, add, copies, post, read_thread, score, thread_of, tweet_id


def day(number):
    return datetime(2020, 3, number, 12, tzinfo=UTC)


@pytest.fixture
def tips(store):
    """Posts 1 to 3 are copies, as are 4 and 5. Post 6 has two replies, and post 7 has no claim yet."""
    garlic, masts = "Garlic water cures the virus overnight", "Phone masts are spreading the virus"
    stream = add(
        store,
        "tips",
        [
            post(1, text=garlic, created_at=day(1), reposts=10),
            post(2, text=garlic, created_at=day(2), reposts=10, likes=5, author="ann"),
            post(3, text=garlic, created_at=day(9)),
            post(4, text=masts, created_at=day(10) - timedelta(hours=2), language="en"),
            post(5, text=masts, created_at=day(10) - timedelta(hours=1)),
            post(6, created_at=day(5), likes=100, language="fr"),
            post(7, created_at=day(10)),
            post(8, parent=6),
            post(9, parent=6),
        ],
    )
    score(store, {1: 0.9, 2: 0.8, 3: 0.8, 4: 0.6, 5: 0.7, 6: 0.5, 7: 0.4})
    claims.claims_of(store, [tweet_id(number) for number in range(1, 7)])
    return stream


def query(stream, **asked):
    return QueueQuery(**{"stream_id": stream.id, "model_id": RANKER, "grouped": True} | asked)


def numbers(page):
    return [int(entry.scored.post.id) - int(tweet_id(0)) for entry in page.entries]


def listed(store, stream, **asked):
    return numbers(queue_page(store, query(stream, **asked), 1))


def claim(store, number):
    return claims.claim_of(store, tweet_id(number))


def test_a_claim_is_one_card_with_its_count_reach_and_trend(store, tips):
    page = queue_page(store, query(tips), 1)
    assert numbers(page) == [1, 5, 6, 7]
    figures = [(entry.spread.posts, entry.spread.reach, entry.spread.growth) for entry in page.entries]
    assert figures == [(3, 3 + 15, -1), (2, 2, 2), (1, 1 + 2 + 100, 0), (1, 1, 1)]
    garlic = page.entries[0]
    assert [place for place, count in enumerate(garlic.spread.trend) if count] == [0, 1, 14]
    assert [scored.post.id for scored, _ in garlic.repeats] == [tweet_id(2), tweet_id(3)]
    assert listed(store, tips, grouped=False) == [1, 2, 3, 5, 4, 6, 7]


def test_a_card_counts_only_the_posts_of_its_own_stream(store, tips):
    [entry] = queue_page(store, query(add(store, "other", copies(store, 3))), 1).entries
    assert (entry.scored.post.id, entry.spread.posts) == (tweet_id(3), 1)


def test_sorts(store, tips):
    orders = {sort: listed(store, tips, sort=sort) for sort in Sort}
    assert orders == {
        Sort.SCORE: [1, 5, 6, 7],
        Sort.REACH: [6, 1, 5, 7],
        Sort.GROWTH: [5, 7, 6, 1],
        Sort.NEWEST: [7, 5, 1, 6],
        Sort.DENIALS: [1, 5, 6, 7],
    }


def test_a_filtered_claim_shows_the_post_that_passes(store, tips):
    assert listed(store, tips, search="@ann") == [2]
    assert listed(store, tips, language="en") == [4]
    assert listed(store, tips, since=day(2), before=day(9)) == [2, 6]
    assert listed(store, tips, latest=timedelta(days=1)) == [3, 5, 7]
    assert listed(store, tips, latest=timedelta(hours=1)) == [5, 7]
    assert listed(store, tips, latest=timedelta(weeks=9), since=day(5)) == [3, 5, 6, 7]


def test_status_owner_and_already_checked(store, tips):
    triage.change(store, [claim(store, 1)], "ann", status=Status.DISMISSED)
    triage.change(store, [claim(store, 4)], "ann", status=Status.TO_CHECK, owner="Élodie")
    import_sample_fact_checks(store)
    fact_checks.decide(store, claim(store, 6), 1, True, "ann")
    assert listed(store, tips, statuses=frozenset(NOT_DISMISSED)) == [5, 6, 7]
    assert listed(store, tips, statuses=frozenset([Status.NEW])) == [6, 7]
    assert listed(store, tips, statuses=frozenset([Status.DISMISSED]), grouped=False) == [1, 2, 3]
    assert listed(store, tips, owner="élodie") == [5]
    assert listed(store, tips, owner=NOBODY) == [1, 6, 7]
    assert [listed(store, tips, already_checked=is_so) for is_so in (True, False)] == [[6], [1, 5, 7]]


def test_the_share_of_denials_takes_a_persons_word_over_the_models(store, tips):
    def denied(share):
        return listed(store, tips, denial_share=share, thread_model_id=READER)

    read_thread(store, thread_of(store, tweet_id(6)))
    assert denied(0.01) == []
    annotate(store, tweet_id(8), Question.STANCE, "deny", "ann")
    assert (denied(0.5), denied(0.51)) == ([6], [])


def test_a_listing_keeps_dismissed_cards_in_place_and_drops_merged_ones(store, tips):
    held = listing(store, query(tips, statuses=frozenset(NOT_DISMISSED)))
    triage.change(store, [claim(store, 1), claim(store, 7)], "ann", status=Status.DISMISSED)
    assert numbers(queue_page(store, held, 1)) == [1, 5, 6, 7]
    claims.merge(store, [claim(store, 4)], claim(store, 1), "ann")
    assert numbers(queue_page(store, held, 1)) == [1, 6, 7]
    assert neighbours(store, held, tweet_id(4)) == Neighbours(None, tweet_id(6), 1)


STREAM = Stream(1, "a & b", day(1))
NAMES = ["q", "only", "page", "show", "sort", "status", "owner", "checked", "last", "since", "until"]
VALUES = ["replies,x", "posts", "reach", "done,new", "no", "day", "2020-03-01", "9999-12-31", "٣", "²", "\0"]


@given(st.dictionaries(st.sampled_from(NAMES), st.sampled_from(VALUES) | st.text(max_size=12)))
def test_any_address_gives_a_view_that_its_own_link_gives_again(parameters):
    view = QueueView.from_parameters(STREAM, parameters)
    again = QueueView.from_parameters(STREAM, view.parameters())
    assert (again, again.query(RANKER)) == (view, view.query(RANKER))


def test_the_last_day_of_a_view_is_included():
    asked = QueueView(STREAM, since=date(2020, 3, 1), until=date(2020, 3, 1)).query(RANKER)
    assert asked.since < day(1) < asked.before == asked.since + timedelta(days=1)
