"""A story, from the Queue to a published check."""

import re

import pytest
from playwright.sync_api import expect

from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.records.predictions import ScoredPost
from chtrumor_core.records.triage import Status
from chtrumor_core.store import Store
from chtrumor_core.store.predictions import predictions
from tests.browser.actions import card, choose
from tests.stories.rumours import BANKS, WELLS, arrive, decide, story, two_rumours
from tests.workspaces import stored_posts, wait_for

pytestmark = pytest.mark.usefixtures("tiny_models")


def rank(store):
    scored = [ScoredPost(one, 0.9 - at / 100, False) for at, one in enumerate(stored_posts(store))]
    with store.writing() as connection:
        predictions.save_scores(connection, find_model(ModelKind.RANKER).id, scored)


def test_a_story_is_dismissed_comes_back_and_is_split_merged_and_rated(page, serve):
    store = Store.open()
    two_rumours(store)
    rank(store)
    dashboard = serve()
    page.goto(dashboard.url)
    wells = card(page, WELLS)
    expect(wells.locator(".repeats summary")).to_contain_text(
        "3 posts2 wordings3 accountsfirst seen 1 May 2024"
    )
    expect(page.locator("[data-current]")).to_contain_text(WELLS)
    page.keyboard.press("d")
    expect(page.get_by_role("toolbar", name="Keys")).to_contain_text("Dismissed 1 story.")
    page.reload()
    expect(page.get_by_text("1 story, page 1 of 1")).to_be_visible()
    page.goto(f"{dashboard.url}/?q=soldiers")
    expect(wells.locator(".mark")).to_have_text("Dismissed")

    dashboard.stop()  # or its worker would group the post at the same time
    arrive(store, {6: f"{WELLS} foreign agents"})
    rank(store)
    page.goto(dashboard.start().url)
    expect(wells.locator(".back")).to_contain_text(
        f"Back: 1 new wordingIt was dismissed.{WELLS} foreign agents"
    )
    wells.get_by_role("link", name="Story").click()
    expect(page.get_by_text("This story is back.")).to_be_visible()

    panel = page.locator(".st-key-panel-wordings")
    card(page, "foreign agents", "reply-wording").locator("label").click()
    panel.get_by_role("button", name="Split off").click()
    expect(panel.get_by_role("heading")).to_have_text("2 wordings")
    panel.get_by_role("button", name="Undo").click()
    expect(panel.get_by_role("heading")).to_have_text("3 wordings")
    panel.get_by_text("Merge another story").click()
    panel.get_by_label("Find it by").fill("savings")
    page.keyboard.press("Enter")
    card(page, BANKS, "reply-nearby").get_by_role("button", name="Merge").click()
    expect(panel.get_by_role("heading")).to_have_text("5 wordings")
    panel.get_by_role("button", name="Undo").click()
    expect(panel.get_by_role("heading")).to_have_text("3 wordings")

    choose(page, "Name it")
    page.get_by_label("The story's name").fill("Wells <b>again</b>")
    page.keyboard.press("Enter")
    expect(page.locator(".story-name")).to_have_text("Wells <b>again</b>")
    page.keyboard.press("Escape")
    choose(page, "Checking")
    choose(page, "False")
    wait_for(
        lambda: (
            {(one.status, one.verdict) for one in story(store, 6).states.values()} == {("checking", "false")}
        )
    )
    assert story(store, 4).state.status == "new"

    page.locator(".st-key-panel-evidence").get_by_role("button", name="Pin", exact=True).first.click()
    expect(page.locator(".st-key-panel-pinned")).to_contain_text(f"{WELLS} angry soldiersAppearancetester")
    page.get_by_placeholder("What did you find?").fill("The water is clean")
    choose(page, "Add note")
    expect(page.locator(".check-form .note")).to_contain_text("The water is clean")
    choose(page, "Draft the check")
    draft = page.locator("article.draft")
    expect(draft).to_contain_text("An account on X, 1 May 2024")
    page.get_by_text("Name the account").click()
    expect(draft).to_contain_text("@user1 on X, 1 May 2024")
    expect(draft).not_to_contain_text("The water is clean")
    page.get_by_text("Include this note").click()
    expect(draft).to_contain_text("The water is clean")
    with page.expect_download() as download:
        page.get_by_role("button", name="Markdown").click()
    assert "@user1 on X" in download.value.path().read_text(encoding="utf-8")

    decide(store, 4, Status.TO_CHECK)
    page.goto(f"{dashboard.url}/shortlist")
    waiting, checking = (page.locator(f".st-key-column-{status}") for status in ("to-check", "checking"))
    expect(waiting).to_contain_text(re.compile(f"No owner 1{BANKS}.*waiting for .*2 posts"))
    expect(checking).to_contain_text("Wells <b>again</b>")
    choose(waiting, "Start checking")
    expect(checking).to_contain_text(f"tester 1{BANKS}")
    checking.get_by_role("link", name=BANKS).click()
    page.locator(".st-key-panel-story").get_by_role("link", name="View · no replies").click()
    expect(page.get_by_role("link", name="Open the claim")).to_be_visible()
    page.get_by_role("link", name="Back to the shortlist").click()
    expect(checking).to_contain_text(f"tester 1{BANKS}")
