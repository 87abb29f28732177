from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chtrumor_core.desk.claims import claims, triage
from chtrumor_core.desk.claims.related import more_like_this, related_claims
from chtrumor_core.desk.posts.streams import delete_stream
from chtrumor_core.errors import InputError
from chtrumor_core.models.claims.grouping.guards import Difference
from chtrumor_core.records.predictions import Phrase, ScoredPost
from chtrumor_core.records.triage import Status
from chtrumor_core.store.factchecks import archives
from chtrumor_core.store.live import origins
from chtrumor_core.store.predictions import predictions
from chtrumor_core.worker.tasks import grouping as job
from tests.embedders import WordEmbedder, group_all
from tests.workspaces import add, post, rows, tweet_id

GARLIC = "doctors in the city say that boiled garlic water cures the new virus overnight for everyone"
MASTS = "engineers admit phone masts spread illness among people living near them across this whole country"
DEATHS = "the ministry says {} people have died of the virus in care homes since last week began"


def texts(*written, start=0, **fields):
    return [post(number, text=text, **fields) for number, text in enumerate(written, start)]


def groups(store):
    found = {}
    for post_id, claim_id in rows(store, "SELECT post_id, claim_id FROM claim_posts ORDER BY post_id"):
        found.setdefault(claim_id, []).append(int(post_id) - int(tweet_id(0)))
    return sorted(found.values())


def claim(store, number):
    return claims.claim_of(store, tweet_id(number))


@pytest.fixture(params=[1, 128], ids=["one at a time", "in one batch"])
def any_batches(request, monkeypatch):
    monkeypatch.setattr(job, "_POSTS_PER_STEP", request.param)


def test_reposts_copies_and_rewordings_are_one_claim(store, any_batches):
    copies = (f"RT @ann: {GARLIC}", f"{GARLIC.upper()}!! https://t.co/a", f"wow {GARLIC}")
    add(store, "day", [*texts(GARLIC, MASTS, *copies), post(9, parent=1, text=GARLIC)])
    embedder = WordEmbedder()
    group_all(store, embedder)
    assert groups(store) == [[0, 2, 3, 4], [1]]
    assert len(embedder.embedded) == 3


def test_small_changes_do_not_drift(store, any_batches):
    add(store, "day", texts(GARLIC, f"{GARLIC} alpha beta", f"{GARLIC} alpha beta gamma delta epsilon"))
    group_all(store)
    assert groups(store) == [[0, 1], [2]]


def test_a_number_or_a_negation_makes_a_related_claim(store, any_batches):
    add(store, "day", texts(DEATHS.format(40), DEATHS.format(400), f"not true: {DEATHS.format(40)}", MASTS))
    group_all(store)
    assert groups(store) == [[0], [1], [2], [3]]
    assert {one.post.id: one.difference for one in related_claims(store, claim(store, 0))} == {
        tweet_id(1): Difference.NUMBER,
        tweet_id(2): Difference.NEGATION,
    }


def test_a_cut_off_text_joins_once_it_is_whole_unless_someone_has_worked_on_it(store):
    cut = [post(number, text=f"{GARLIC}… https://t.co/{number}", cut_off=True) for number in (1, 2)]
    add(store, "day", [post(0, text=GARLIC), *cut])
    group_all(store)
    assert groups(store) == [[0], [1], [2]]
    linked_to = claim(store, 1)
    triage.change(store, [claim(store, 2)], "Ann", status=Status.TO_CHECK)
    add(store, "day", [replace(one, text=GARLIC, cut_off=False) for one in cut])
    group_all(store)
    assert groups(store) == [[0, 1], [2]]
    assert claims.resolve(store, linked_to) == claim(store, 0)


def test_invented_posts_keep_apart_from_real_ones(store):
    add(store, "day", texts(GARLIC) + texts(GARLIC, f"wow {GARLIC}", start=1, invented=True))
    group_all(store)
    assert groups(store) == [[0], [1, 2]]
    assert more_like_this(store, tweet_id(0)) == []
    with pytest.raises(InputError, match="invented"):
        claims.merge(store, [claim(store, 1)], claim(store, 0), "Ann")


def test_a_post_opened_before_its_turn_is_grouped_all_the_same(store, any_batches):
    add(store, "day", texts(MASTS))
    group_all(store)
    add(store, "day", texts(GARLIC, GARLIC, f"wow {GARLIC}", f"wow {MASTS}", start=1))
    early = claim(store, 1), claim(store, 4)
    assert claim(store, 2) == early[0]
    assert more_like_this(store, tweet_id(1)) is None
    group_all(store)
    assert groups(store) == [[0, 4], [1, 2, 3]]
    assert [claims.resolve(store, one) for one in early] == [early[0], claim(store, 0)]


def test_splits_and_merges_outlast_new_posts_another_encoder_and_deletion(store):
    first = texts(GARLIC, f"wow {GARLIC}", MASTS, DEATHS.format(40))
    stream = add(store, "day", first)
    group_all(store)
    claims.split(store, claim(store, 0), [tweet_id(0)], "Ann")
    claims.merge(store, [claim(store, 2)], claim(store, 3), "Ann")
    add(store, "day", texts(GARLIC, f"wow {GARLIC} indeed", f"wow {MASTS}", start=4))
    group_all(store, WordEmbedder("another"))
    assert groups(store) == [[0, 4], [1, 5], [2, 3, 6]]
    delete_stream(store, stream)
    add(store, "again", first)
    group_all(store)
    assert groups(store) == [[0], [1], [2, 3]]


def test_merging_keeps_both_histories_and_old_links(store):
    add(store, "day", texts(GARLIC, MASTS, DEATHS.format(4)))
    one, two, three = (claim(store, number) for number in range(3))
    triage.change(store, [one], "Ann", owner="Bo")
    triage.add_note(store, two, "Bo", "Called the ministry")
    claims.merge(store, [one], two, "Ann")
    assert claims.merge(store, [one, three], three, "Ann") == three
    assert [claims.resolve(store, old) for old in (one, two)] == [three, three]
    assert [post.id for post in claims.claim_posts(store, one)] == [tweet_id(2), tweet_id(0), tweet_id(1)]
    assert triage.states(store, [three])[three].owner == "Bo"
    assert [note.text for note in triage.notes(store, three)] == ["Called the ministry"]


def test_both_claims_say_who_split_them(store):
    add(store, "day", texts(GARLIC, GARLIC))
    group_all(store)
    old = claim(store, 0)
    new = claims.split(store, old, [tweet_id(1)], "Ann")
    assert [(note.by, note.text) for one in (old, new) for note in triage.notes(store, one)] == [
        ("Ann", f"Split off 1 post as claim {new}."),
        ("Ann", f"Split off from claim {old}."),
    ]


@pytest.mark.parametrize(
    ("numbers", "message"), [((0, 1), "empty"), ((), "choose"), ((0, 2), "choose"), ((0, 7), "choose")]
)
def test_a_split_that_makes_no_sense_is_refused(store, numbers, message):
    add(store, "day", texts(GARLIC, GARLIC, MASTS))
    group_all(store)
    with pytest.raises(InputError, match=message):
        claims.split(store, claim(store, 0), [tweet_id(number) for number in numbers], "Ann")
    assert groups(store) == [[0, 1], [2]]


def test_unknown_claims_and_posts_are_named(store):
    with pytest.raises(InputError, match=f"no claim {10**30}"):
        claims.resolve(store, 10**30)
    with pytest.raises(InputError, match="no post 'x'"):
        claims.claim_of(store, "x")


@pytest.mark.parametrize("how", ["deleted", "blanked"])
def test_another_post_takes_over_from_a_first_post_that_is_gone(store, how):
    old = add(store, "old", texts(GARLIC))
    add(store, "new", texts(f"wow {GARLIC}", start=1))
    group_all(store)
    if how == "deleted":
        delete_stream(store, old)
    else:
        with store.writing() as connection:
            origins.blank(connection, texts(GARLIC))
    assert rows(store, "SELECT post_id FROM claims") == [(tweet_id(1),)]
    assert rows(store, "SELECT post_id FROM post_vectors") == [(tweet_id(1),)]
    add(store, "new", texts(f"wow {GARLIC} indeed", start=2))
    group_all(store)
    assert claim(store, 2) == claim(store, 1)


def test_blanking_leaves_no_words_behind_even_without_a_worker(store):
    add(store, "day", texts(GARLIC))
    triage.change(store, [claim(store, 0)], "Ann", status="done", statement="It cures")
    with store.writing() as connection:
        archives.mirror_own_checks(connection)
        scored = ScoredPost(texts(GARLIC)[0], 0.9, False, phrases=(Phrase(0, 6, 1.0),))
        predictions.save_scores(connection, "ranker", [scored])
        origins.blank(connection, texts(GARLIC))
        [kept] = predictions.scores_of(connection, "ranker", [tweet_id(0)])
    assert (kept.score, kept.phrases) == (0.9, ())
    assert rows(store, "SELECT claim, title FROM fact_checks") == [("It cures", None)]


def test_more_like_this_lists_other_claims_from_the_nearest_and_keeps_up(store):
    stream = add(store, "day", texts(GARLIC, GARLIC, MASTS, GARLIC[:65]))
    group_all(store)
    assert [one.post.id for one in more_like_this(store, tweet_id(1))] == [tweet_id(3)]
    later = add(store, "later", texts(f"{GARLIC} in 2 days", f"{GARLIC} in two days", start=4))
    group_all(store)
    found = more_like_this(store, tweet_id(1))
    assert [(one.post.id, one.size) for one in found] == [(tweet_id(4), 2), (tweet_id(3), 1)]
    delete_stream(store, later)
    assert [one.post.id for one in more_like_this(store, tweet_id(1))] == [tweet_id(3)]
    delete_stream(store, stream)
    assert (claims.claim_posts(store, 1), related_claims(store, 1)) == ([], [])


@pytest.mark.slow
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(["add", "split", "merge"]), st.integers(0, 99)), max_size=8))
def test_any_history_leaves_sound_claims_that_regrouping_keeps(store, steps):
    for action, pick in [("add", 0), *steps]:
        count = rows(store, "SELECT count(*) FROM posts")[0][0]
        if action == "add":
            text = ("", "wow ", "not ")[pick % 3] + (GARLIC, MASTS)[pick % 2]
            add(store, "day", texts(text, start=count))
        elif action == "merge":
            claims.merge(store, [claim(store, pick % count)], claim(store, count - 1), "Ann")
        elif claims.claim_size(store, claim(store, pick % count)) > 1:
            claims.split(store, claim(store, pick % count), [tweet_id(pick % count)], "Ann")
    group_all(store)
    before = groups(store)
    with store.writing() as connection:
        connection.exec_driver_sql("UPDATE posts SET ungrouped = true")
    group_all(store)
    assert groups(store) == before
    assert sum(map(len, before)) == rows(store, "SELECT count(*) FROM posts")[0][0]
    standing = rows(store, "SELECT id, post_id FROM claims WHERE merged_into IS NULL")
    assert len(standing) == len(before)
    assert all(claims.claim_of(store, post_id) == claim_id for claim_id, post_id in standing)
