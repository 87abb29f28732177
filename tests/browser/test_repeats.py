"""Splitting, merging and acting on a claim's neighbours, from its page."""

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.claims import claims, triage
from chtrumor_core.records.triage import Status
from chtrumor_core.store import Store
from tests.browser.actions import settle
from tests.embedders import group_all
from tests.workspaces import add, post, tweet_id

pytestmark = pytest.mark.usefixtures("tiny_models")

DEATHS = "the ministry says {} people have died of the *virus* in <b>care homes</b> since last week began"
TEXTS = [
    DEATHS.format(40),
    f"RT @ann: {DEATHS.format(40)}",
    f"wow {DEATHS.format(40)}",
    DEATHS.format(400),
    "many people have died of the virus in care homes, a nurse tells us",
    "people have died of the virus in prisons since last week, guards warn",
]


def test_split_merge_and_bulk_actions(page, serve):
    store = Store.open()
    add(store, "day", [post(number, text=text) for number, text in enumerate(TEXTS)])
    group_all(store)
    claim, nurse, guards = (claims.claim_of(store, tweet_id(number)) for number in (0, 4, 5))
    triage.change(store, [guards], "Bo", status=Status.CHECKING)
    page.goto(f"{serve().url}/claim?claim={claim}")
    panel = page.locator(".st-key-repeats")

    def row(kind, text):
        return panel.locator(f'[class*="st-key-reply-{kind}-"]').filter(has_text=text)

    def click(name):
        settle(page)
        panel.get_by_role("button", name=name, exact=True).click()

    expect(panel.get_by_text("3 posts make this claim")).to_be_visible()
    row("repeat", TEXTS[2]).locator("label").click()
    click("Split off")
    expect(panel.get_by_text("2 posts make this claim")).to_be_visible()
    click("Merge back")
    expect(panel.get_by_text("3 posts make this claim")).to_be_visible()

    other = claims.claim_of(store, tweet_id(3))
    triage.change(store, [claim], "Ann", status=Status.DONE, verdict="true")
    triage.change(store, [other], "Bo", status=Status.DONE, verdict="false")
    verdict = page.get_by_role("group", name="Our verdict").locator("[aria-pressed=true]")

    def merge_and_keep_theirs():
        row("related", "different numbers").get_by_role("button", name="Merge").click()
        expect(page.get_by_role("dialog")).to_contain_text("False, by Bo")
        assert claims.resolve(store, other) == other
        page.locator(f".st-key-keep-{other} button").click()
        expect(panel.get_by_text("4 posts make this claim")).to_be_visible()
        expect(verdict).to_have_text("False")

    merge_and_keep_theirs()
    panel.locator(f".st-key-unmerge-{other} button").click()
    expect(panel.get_by_text("3 posts make this claim")).to_be_visible()
    expect(verdict).to_have_text("True")
    merge_and_keep_theirs()

    panel.locator("summary").get_by_text("More like this").click()
    click("Select all 2")
    expect(row("alike", "a nurse").get_by_role("checkbox")).to_be_checked()
    click("Dismiss")
    expect(row("alike", "a nurse")).to_contain_text("Dismissed")
    assert triage.states(store, [guards])[guards].status is Status.CHECKING
    click("Undo")
    expect(row("alike", "a nurse")).not_to_contain_text("Dismissed")

    row("alike", "a nurse").locator("label").click()
    click("Merge into this claim")
    expect(panel.get_by_text("5 posts make this claim")).to_be_visible()
    assert claims.resolve(store, nurse) == claim
    store.close()
