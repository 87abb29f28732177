from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.desk.claims.claims import claim_of
from chtrumor_core.desk.claims.triage import change
from chtrumor_core.desk.queue.overview import rising, status_counts, volume
from chtrumor_core.desk.queue.time_bins import MOST_BINS, bin_size
from chtrumor_core.records.posts import Post
from chtrumor_core.records.triage import Status
from tests.stories.rumours import WELLS, arrive, decide
from tests.workspaces import RANKER, add, post, score, tweet_id

START = datetime(2020, 3, 2, tzinfo=UTC)  # a Monday
times = st.datetimes(timezones=st.just(UTC))


def at(number, **later):
    return post(number, created_at=START + timedelta(**later))


def filled(found):
    return {one.start: (one.posts, one.check_worthy) for one in found.bins if one.posts}


@given(times, times)
def test_bins_cover_any_span_and_are_few(one, other):
    first, last = sorted((one, other))
    size = bin_size(first, last)
    assert size.name == "year" or size.number(last) - size.number(first) < MOST_BINS
    for time in (first, last):
        start = size.start(size.number(time))
        assert start <= time and size.number(start) == size.number(time)


@pytest.mark.parametrize(
    ("minutes", "name", "last_start"),
    [
        (0, "minute", "2020-03-02 00:00"),
        (203, "5 minutes", "2020-03-02 03:20"),
        (60 * 50 + 59, "hour", "2020-03-04 02:00"),
        (1440 * 40 + 1439, "day", "2020-04-11 00:00"),
        (1440 * 200, "week", "2020-09-14 00:00"),
        (1440 * 1000, "month", "2022-11-01 00:00"),
        (1440 * 5000, "year", "2033-01-01 00:00"),
    ],
)
def test_bins_start_on_the_clock_and_the_calendar(store, minutes, name, last_start):
    found = volume(store, add(store, "a", [at(0), at(1, minutes=minutes)]), RANKER)
    assert (found.size.name, f"{found.bins[-1].start:%Y-%m-%d %H:%M}") == (name, last_start)
    assert found.bins[0].posts and found.bins[-1].posts and found.outside == 0


def test_volume_counts_replies_in_all_and_the_untimed_apart(store):
    just_before_midnight = at(1, days=1, microseconds=-1)
    reply = post(2, parent=0, created_at=START + timedelta(days=1))
    stream = add(store, "a", [at(0), just_before_midnight, reply, at(3, days=40), Post(id="x", text="When?")])
    add(store, "b", [at(4)])
    score(store, {0: 0.5, 1: 0.49, 2: 0.9, 3: 0.9, 4: 0.9})

    found = volume(store, stream, RANKER)
    day = timedelta(days=1)
    assert filled(found) == {START: (2, 1), START + day: (1, 0), START + 40 * day: (1, 1)}
    assert len(found.bins) == 41
    totals = found.totals
    assert (totals.posts, totals.replies, totals.check_worthy, totals.unscored, totals.untimed) == (
        5,
        1,
        2,
        1,
        1,
    )
    assert volume(store, stream, "another model").totals.check_worthy == 0

    latest = volume(store, stream, RANKER, day)
    assert (latest.size.name, filled(latest), latest.outside) == ("15 minutes", {START + 40 * day: (1, 1)}, 3)


def test_a_stream_without_times_has_no_bins(store):
    found = volume(store, add(store, "a", [Post(id="x", text="When?")]), RANKER)
    assert (found.bins, found.totals.untimed, found.outside) == ((), 1, 0)


@pytest.mark.slow
def test_stray_dates_do_not_squeeze_the_chart(store):
    strays = [at(200, days=-4000), post(201, created_at=datetime(9999, 12, 31, 23, tzinfo=UTC))]
    found = volume(store, add(store, "a", [*(at(n, minutes=30 * n) for n in range(120)), *strays]), RANKER)
    assert (found.size.name, len(found.bins), found.outside) == ("hour", 60, 2)
    assert volume(store, add(store, "b", strays), RANKER).outside == 0


def test_claims_rise_against_the_end_of_their_stream(store):
    days = {"Rising": [8.5, 9.2, 9.6, 10], "Surging": [9.1, 9.3, 9.5, 9.7], "Fading": [8.2, 8.4, 8.6, 9.9]}
    days |= {"Old": [0, 1, 1, 1], "Alone": [9.9], "Dismissed": [9.4, 9.5, 9.6]}
    said = [(text, day) for text, some in days.items() for day in some]
    posts = [post(n, text=text, created_at=START + timedelta(day)) for n, (text, day) in enumerate(said)]
    stream = add(store, "archive", posts)
    add(store, "later", [at(99, days=400)])
    score(store, {n: 0.9 if text == "Rising" else 0.1 for n, (text, _) in enumerate(said)})
    claims = {one.text: claim_of(store, one.id) for one in posts}
    change(store, [claims["Dismissed"]], "Ana", status="dismissed")

    def listed(**options):
        return [(one.claim_id, one.spread.growth) for one in rising(store, stream, RANKER, **options).entries]

    assert listed() == [(claims["Surging"], 4), (claims["Rising"], 2)]
    assert listed(check_worthy=True) == [(claims["Rising"], 2)]


def test_statuses_count_claims_and_posts_that_have_none_yet(store):
    copies = [post(0, text="Same"), post(1, text="Same")]
    stream = add(store, "a", [*copies, post(2), post(3), post(4), post(5, parent=4)])
    add(store, "b", [post(6)])
    for number, status in {0: "checking", 1: "checking", 2: "new", 6: "done"}.items():
        change(store, [claim_of(store, tweet_id(number))], "Ana", status=status)
    assert status_counts(store, stream) == dict.fromkeys(Status, 0) | {Status.NEW: 3, Status.CHECKING: 1}


def test_the_overview_counts_and_lists_stories_as_the_queue_does(store):
    arrive(store, {1: "sharks swim down flooded motorways today"})
    stream = arrive(store, {200: f"{WELLS} angry soldiers", 201: f"{WELLS} some farmers"})
    decide(store, 200, Status.TO_CHECK)
    assert status_counts(store, stream) == dict.fromkeys(Status, 0) | {Status.NEW: 1, Status.TO_CHECK: 1}
    assert [(one.spread.wordings, one.spread.growth) for one in rising(store, stream, RANKER).entries] == [
        (2, 2)
    ]
