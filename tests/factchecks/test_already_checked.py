"""The worker and the desk together, with the real models."""

import pytest
from sqlalchemy import null, select
from sqlalchemy.exc import IntegrityError

from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.claims import claims, triage
from chtrumor_core.desk.factchecks import archives, fact_checks
from chtrumor_core.desk.posts import streams
from chtrumor_core.desk.queue.queue import queue_page
from chtrumor_core.desk.queue.standing import standings
from chtrumor_core.desk.stories import arranging
from chtrumor_core.errors import DownloadError
from chtrumor_core.models.claims.matching import matcher
from chtrumor_core.store import work
from chtrumor_core.store.claims.claim_tables import claims as claims_table
from chtrumor_core.store.factchecks.fact_checks import already_checked
from chtrumor_core.store.live import origins
from chtrumor_core.store.queue.query import QueueQuery
from chtrumor_core.ui.claim.already_checked import exhibit_of
from chtrumor_core.worker.tasks import matching
from tests.workspaces import RANKER, add, post, rows, score

pytestmark = pytest.mark.real_encoder

GARLIC = "Boil eight cloves of garlic and drink the water, it cures coronavirus overnight"
BRIDGE = "The mayor has secretly sold the harbour bridge to a casino company"
BRIDGE_AGAIN = "So our harbour bridge now belongs to a casino?! Sold off by the mayor in secret"
CHAT = "What a lovely morning for a walk with the dog"
CHECKS = (
    "claim,rating,url\n"
    "Drinking boiled garlic water cures the coronavirus.,False,https://example.org/garlic\n"
    "A shark swam down a flooded motorway.,False,https://example.org/shark\n"
)


@pytest.fixture
def work_off(store, loaded, monkeypatch):
    monkeypatch.setattr(matching, "_SHARE_FOR_LOOKING", float("inf"))
    worker = matching.Matching(store)

    def run():
        with store.writing() as connection:
            connection.exec_driver_sql("UPDATE posts SET unscored = false")  # no ranker to give way to
        steps = sum(1 for _ in zip(range(50), iter(worker.step, False), strict=False))
        assert steps < 50 and not failure(store)

    run.step = worker.step
    return run


@pytest.fixture
def bring(store, tmp_path):
    def run(text=CHECKS, name="checks"):
        (tmp_path / f"{name}.csv").write_text(text)
        return archives.import_fact_checks(store, [tmp_path / f"{name}.csv"])

    return run


def failure(store):
    with store.reading() as connection:
        return work.activity_of(connection, Duty.MATCHING).error


def claim(store, number, text, **fields):
    one = post(number, text=text, **fields)
    add(store, "stream", [one])
    return claims.claim_of(store, one.id)


def checked(store):
    """The claims whose cards show a match. The Queue's filter must find only the confirmed ones."""
    with store.reading() as connection:
        every = connection.scalars(select(claims_table.c.id)).all()
        found = set(connection.scalars(select(claims_table.c.id).where(already_checked(claims_table.c.id))))
        assert connection.scalar(select(~already_checked(null())))
    shown = fact_checks.best_matches(store, every)
    assert found == {claim_id for claim_id, match in shown.items() if match.confirmed}
    return set(shown)


def test_known_falsehoods_are_the_posts_that_spread_one_in_any_language(store, bring, work_off):
    spanish = "Beber agua de ajo hervido cura el coronavirus"
    debunk = "No, drinking boiled garlic water does not cure the coronavirus"
    ids = [claim(store, number, text) for number, text in enumerate((GARLIC, spanish, debunk, BRIDGE, CHAT))]
    bring(CHECKS + "The mayor sold the harbour bridge to a casino.,True,https://example.org/bridge\n")
    work_off()
    score(store, dict.fromkeys(range(5), 0.5))
    query = QueueQuery(stream_id=streams.find_stream(store, "stream").id, model_id=RANKER, known_false=True)
    assert checked(store) == set(ids[:4])
    assert [one.claim_id for one in queue_page(store, query, 1).entries] == ids[:2]
    fact_checks.decide(store, ids[0], fact_checks.best_matches(store, ids)[ids[0]].number, False, "Ann")
    assert [one.claim_id for one in queue_page(store, query, 1).entries] == ids[1:2]


def test_a_post_is_not_said_to_dispute_a_headline_that_denies_its_rumour(store, bring, work_off):
    garlic, headline = claim(store, 1, GARLIC), "Boiled garlic water does not cure the coronavirus"
    bring(f"title,url\n{headline},https://example.org/garlic\n")
    work_off()
    match = fact_checks.best_matches(store, [garlic])[garlic]
    assert (match.likely, match.debunks) == (True, False)


def test_a_storys_card_says_when_the_match_is_another_wordings(store, bring, work_off):
    garlic, chat = claim(store, 1, GARLIC), claim(store, 2, CHAT)
    arranging.merge(store, chat, garlic, "Ann")
    bring()
    work_off()
    shown = standings(store, [garlic, chat], by_story=True)
    assert [(bool(shown[key].match), shown[key].is_another_wordings) for key in (garlic, chat)] == [
        (True, False),
        (True, True),
    ]


def test_a_confirmation_stays_with_the_story_when_a_wording_is_split_off(store, bring, work_off):
    garlic, chat = claim(store, 1, GARLIC), claim(store, 2, CHAT)
    arranging.merge(store, chat, garlic, "Ann")
    bring()
    work_off()
    number = fact_checks.best_matches(store, [garlic])[garlic].number
    fact_checks.decide(store, garlic, number, True, "Ann", [chat])
    arranging.split(store, garlic, [chat], "Bo", afresh_as="split")
    assert checked(store) == {garlic}
    arranging.undo_split(store, garlic, [chat], "split", "Bo")
    assert checked(store) == {garlic, chat}


def test_a_repeat_is_matched_and_chat_is_not(store, bring, work_off):
    garlic, chat = claim(store, 1, GARLIC), claim(store, 2, CHAT)
    assert not fact_checks.look_up(store, garlic).is_pending
    bring()
    assert fact_checks.look_up(store, garlic).is_pending
    work_off()
    assert checked(store) == {garlic}
    assert fact_checks.best_matches(store, [garlic])[garlic].check.url == "https://example.org/garlic"
    nothing = fact_checks.look_up(store, chat)
    assert (nothing.is_pending, [(one.name, one.size) for one in nothing.searched]) == (
        False,
        [("checks", 2)],
    )


def test_people_overrule_the_matcher_and_every_decision_is_kept(store, bring, work_off):
    garlic = claim(store, 1, GARLIC)
    bring()
    work_off()
    likely, weak = fact_checks.look_up(store, garlic).matches
    for number, confirmed, by, outcome in (
        (likely.number, False, "Ann", set()),
        (likely.number, None, "Bo", {garlic}),
        (likely.number, False, "Bo", set()),
        (weak.number, True, "Ann", {garlic}),
    ):
        fact_checks.decide(store, garlic, number, confirmed, by)
        assert checked(store) == outcome
    assert [one.decision.by for one in fact_checks.decisions(store, garlic)] == ["Ann", "Bo", "Bo", "Ann"]
    history = [event.new.split()[0] for event in triage.history(store, garlic)]
    assert history == ["Rejected", "Reopened", "Rejected", "Confirmed"]
    for sql in ("DELETE FROM match_decisions", "UPDATE match_decisions SET confirmed = true"):
        with pytest.raises(IntegrityError, match="append-only"), store.writing() as connection:
            connection.exec_driver_sql(sql)


def test_a_confirmation_outlives_a_merge_the_archive_and_the_stream(store, bring, work_off):
    garlic, chat = claim(store, 1, GARLIC), claim(store, 2, CHAT)
    bring()
    work_off()
    fact_checks.decide(store, garlic, fact_checks.look_up(store, garlic).matches[0].number, True, "Ann")
    claims.merge(store, [garlic], chat, "Ann")
    archives.remove_archive(store, "checks")
    streams.delete_stream(store, streams.find_stream(store, "stream"))
    work_off()
    assert (checked(store), archives.all_archives(store)) == ({chat}, [])
    assert [one.check.url for one in fact_checks.look_up(store, chat).matches] == [
        "https://example.org/garlic"
    ]
    assert bring().added == 2


def test_importing_again_adds_nothing_but_takes_a_new_rating(store, bring, work_off):
    garlic = claim(store, 1, GARLIC)
    bring()
    work_off()
    report = bring(CHECKS.replace("False", "Unproven", 1) + "\n,True,\n")
    assert (report.added, report.updated, report.already_there, report.reading.rejected_count) == (0, 1, 1, 1)
    assert fact_checks.best_matches(store, [garlic])[garlic].check.rating == "Unproven"


def test_a_later_fact_check_reopens_only_the_claims_near_it(store, bring, work_off, loaded, monkeypatch):
    garlic, bridge = claim(store, 1, GARLIC), claim(store, 2, BRIDGE)
    bring()
    work_off()
    asked, match = [], loaded.match
    monkeypatch.setattr(loaded, "match", lambda *given: asked.append(given[1]) or match(*given))
    bring("claim\nThe mayor sold the harbour bridge to a casino.\n", "more")
    work_off()
    assert (checked(store), asked) == ({garlic, bridge}, [BRIDGE])
    archives.remove_archive(store, "more")
    assert checked(store) == {garlic}


def test_a_finished_check_is_recognised_when_its_claim_comes_back(store, work_off):
    first = claim(store, 1, BRIDGE)
    triage.change(store, [first], "Ann", status="done", verdict="false", statement="The bridge was sold.")
    again = claim(store, 2, BRIDGE_AGAIN)
    work_off()
    assert checked(store) == {again}
    match = fact_checks.best_matches(store, [again])[again]
    assert (match.own_claim_id, match.check.claim, match.check.rating) == (
        first,
        "The bridge was sold.",
        "False",
    )
    triage.change(store, [first], "Ann", status="checking")
    work_off()
    assert checked(store) == set()


def test_a_deleted_posts_text_leaves_the_desks_own_archive(store, work_off):
    first = claim(store, 1, BRIDGE)
    triage.change(store, [first], "Ann", status="done", verdict="false")
    again = claim(store, 2, BRIDGE_AGAIN)
    work_off()
    match = fact_checks.best_matches(store, [again])[again]
    assert "casino" in match.check.claim
    assert "rated this claim as False" in exhibit_of(match).text  # which a pin would keep
    fact_checks.decide(store, again, match.number, True, "Ann")
    with store.writing() as connection:
        origins.blank(connection, [post(1, text=BRIDGE)])
    work_off()
    assert checked(store) == {again}
    assert "casino" not in str(rows(store, "SELECT * FROM fact_checks"))
    assert rows(store, "SELECT post_id FROM look_ups WHERE vector IS NOT NULL") == [(post(2).id,)]


def test_the_stated_claim_is_looked_up_too(store, bring, work_off):
    vague = claim(store, 1, "Watch this before they take it down!!")
    bring()
    work_off()
    assert checked(store) == set()
    triage.change(store, [vague], "Ann", statement="Boiled garlic water cures the coronavirus.")
    work_off()
    assert checked(store) == {vague}


def test_invented_and_real_never_meet(store, bring, work_off):
    magnets = "Magnets stick to the injection site because covid vaccines contain metal"
    invented = claim(store, 1, magnets, invented=True)
    claim(store, 2, magnets), claim(store, 3, GARLIC, invented=True)
    archives.import_sample_fact_checks(store)
    bring()
    work_off()
    assert checked(store) == {invented}
    assert all(one.check.invented for one in fact_checks.look_up(store, invented).matches)


def test_an_opened_claim_goes_first(store, bring, work_off):
    add(store, "stream", [post(number) for number in range(80)])
    *others, last = claims.claims_of(store, [post(number).id for number in range(80)]).values()
    bring()
    fact_checks.look_up(store, last)
    work_off.step(), work_off.step()
    assert not fact_checks.look_up(store, last).is_pending
    assert fact_checks.look_up(store, others[0]).is_pending


def test_only_an_opened_claim_goes_ahead_of_the_ranking(store, bring, work_off):
    garlic = claim(store, 1, GARLIC)
    bring()
    assert not work_off.step()
    fact_checks.look_up(store, garlic)
    assert work_off.step() and work_off.step()
    assert checked(store) == {garlic}


def test_a_model_that_cannot_be_fetched_is_reported(store, bring, work_off, monkeypatch):
    def refuse(progress):
        raise DownloadError("The hub can't be reached.")

    monkeypatch.setattr(matcher, "Matcher", refuse)
    garlic = claim(store, 1, GARLIC)
    work_off()
    bring()
    fact_checks.look_up(store, garlic)
    assert not work_off.step()
    assert failure(store) == "Can't look for earlier fact-checks. The hub can't be reached."
