"""What waits in a tab is saved under the name that gave it."""

import re

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.claims import triage
from chtrumor_core.desk.claims.claims import claim_of
from chtrumor_core.store import Store
from tests.browser.actions import choose, open_page, reply
from tests.workspaces import add, post, rows, tweet_id


@pytest.mark.usefixtures("tiny_models")
def test_a_key_and_a_correction_outlast_a_crash_and_a_change_of_name(page, serve):
    store = Store.open()
    add(store, "tips", [post(0), post(1, 0)])
    dashboard, tree = serve(), page.context.new_page()

    def name(who):
        page.context.add_cookies([{"name": "chtrumor_annotator", "value": who, "url": dashboard.url}])

    name("ann")
    addresses = {page: dashboard.url, tree: f"{dashboard.url}/thread?post={tweet_id(0)}"}
    for tab, address in addresses.items():
        tab.on("dialog", lambda dialog: dialog.accept())
        tab.goto(address)
    expect(page.locator("[data-current]")).to_be_visible()
    expect(reply(tree, "Post 1").locator(".weight")).to_be_visible()
    expect(tree.locator(".unsaved")).to_be_attached()

    dashboard.stop()
    page.keyboard.press("s")
    choose(reply(tree, "Post 1"), "Deny")
    for tab in addresses:
        tab.goto("about:blank")
    name("bo")
    dashboard.start()
    for tab, address in addresses.items():
        tab.goto(address)

    expect(reply(tree, "Post 1")).to_contain_text("ann: deny")
    expect(page.locator("article:not([data-unsaved]) .mark")).to_have_text("To check")
    assert rows(store, "SELECT annotator, value FROM annotations") == [("ann", "deny")]
    assert [event.by for event in triage.history(store, claim_of(store, tweet_id(0)))] == ["ann"]

    page.goto(f"{dashboard.url}/annotate?queue=random")
    expect(page.locator(".deck .asked")).to_be_visible()
    page.keyboard.type("chalf a thought")
    page.reload()
    expect(page.locator(".deck .asked")).to_be_visible()
    open_page(page, "Review")  # the link waits until all is saved
    expect(page).to_have_url(re.compile("/review"))
    assert rows(store, "SELECT comment FROM remarks") == [("half a thought",)]
