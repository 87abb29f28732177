"""From a file of fact-checks to a confirmed match, and a search of Google's."""

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.claims.claims import claim_of
from chtrumor_core.desk.factchecks import fact_checks
from chtrumor_core.factchecks import google
from chtrumor_core.store import Store
from tests.browser.actions import card, choose, settle
from tests.factchecks.fake_google import KEY, FakeGoogle, found
from tests.workspaces import add, post

GARLIC = "Boil eight cloves of garlic and drink the water, it cures coronavirus overnight"
MARKUP = "**No** <img src=https://example.org/a.png> $1$"
CHECKS = (
    "claim,title,rating,url,date\n"
    f"Drinking boiled garlic water cures the coronavirus.,{MARKUP},False,https://example.org/g,2020-02-03\n"
    ",No claim here,True,,\n"
    "A shark swam down a flooded motorway.,,False,,2020-05-06\n"
)


@pytest.mark.real_encoder
def test_an_earlier_fact_check_is_found_and_people_decide(page, serve, tiny_models, tmp_path):
    store = Store.open()
    add(store, "Morning", [post(1, text=GARLIC)])
    claim = claim_of(store, post(1).id)
    (tmp_path / "ours.csv").write_text(CHECKS)
    with FakeGoogle() as fake:
        fake.claims = [found("Garlic soup prevents infection", "Bugle")]
        url = serve(**{google.URL: fake.url, google.KEY: KEY, "no_proxy": "127.0.0.1"}).url
        page.goto(f"{url}/sources?tab=fact-checks")
        page.locator("[class*=st-key-fact-check-files] input[type=file]").set_input_files(
            tmp_path / "ours.csv"
        )
        page.get_by_role("button", name="Import fact-checks").click()
        expect(page.locator(".st-key-imports")).to_contain_text("2 fact-checks added")
        expect(page.locator(".st-key-imports")).to_contain_text("1 rejected")
        expect(page.locator(".st-key-archives")).to_contain_text("2 fact-checks, Feb 2020 to May 2020")

        page.goto(f"{url}/claim?claim={claim}")
        match = card(page, "boiled garlic water", "match")
        for words in ("Likely match", "Rated: False", "3 Feb 2020", MARKUP):
            expect(match).to_contain_text(words)
        expect(match.get_by_role("link")).to_have_attribute("href", "https://example.org/g")
        choose(match, "Not the same")
        expect(page.get_by_text("No match.")).to_be_visible()

        page.get_by_text("Search Google's fact-checks").click()
        page.get_by_label("A few key words", exact=True).fill("garlic")
        choose(page.locator(".st-key-already-checked"), "Search")
        expect(card(page, "Garlic soup", "result")).to_be_visible()
        expect(page.get_by_text("No match.")).to_be_visible()  # until the look-up ends, the result may move
        settle(page)
        choose(card(page, "Garlic soup", "result"), "Same claim")
        expect(card(page, "Garlic soup", "match")).to_contain_text("Confirmed by")
    assert fact_checks.best_matches(store, [claim])[claim].check.publisher == "Bugle"
