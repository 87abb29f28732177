"""A morning at the triage desk, and its keys under fast typing."""

import csv
import json
import random
import re

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.claims import triage
from chtrumor_core.desk.claims.claims import claims_of
from chtrumor_core.desk.factchecks.archives import import_fact_checks
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.records.predictions import ScoredPost
from chtrumor_core.store import Store
from chtrumor_core.store.predictions import predictions
from tests.browser.actions import card, choose, open_menu, upload
from tests.embedders import group_all
from tests.workspaces import add, on_postgres, post

pytestmark = pytest.mark.usefixtures("tiny_models")

GARLIC = "Drinking boiled garlic water cures the coronavirus overnight, a doctor says"
CLINIC = "The government will close every hospital in Halvermoor on Monday"
POSTS = [
    ("ann", "2020-03-01 08:00", 40, GARLIC),
    ("bob", "2020-03-02 09:00", 0, f"RT @ann: {GARLIC}"),
    ("cat", "2020-03-05 10:00", 0, f"{GARLIC} https://example.org/garlic"),
    ("dan", "2020-03-03 11:00", 2, CLINIC),
    ("eve", "2020-03-04 12:00", 0, "Lovely morning for coffee with friends in the garden"),
]
EARLIER_CHECK = {
    "@type": "ClaimReview",
    "claimReviewed": "Drinking boiled garlic water cures the coronavirus overnight.",
    "author": {"name": "Bugle Fact Desk"},
    "url": "https://example.org/checks/garlic",
    "reviewRating": {"alternateName": "False"},
}


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_text(encoding="utf-8")


@pytest.mark.real_encoder
@on_postgres
def test_a_mornings_work(page, serve, tmp_path):
    with (tmp_path / "morning.csv").open("w", newline="") as out:
        csv.writer(out).writerows([("author", "created_at", "retweet_count", "text"), *POSTS])
    (tmp_path / "checks.json").write_text(json.dumps([EARLIER_CHECK]))
    store = Store.open()
    import_fact_checks(store, [tmp_path / "checks.json"])
    page.goto(serve().url)
    upload(page, tmp_path / "morning.csv")

    expect(page.get_by_text("3 stories, page 1 of 1")).to_be_visible()
    garlic, clinic, chat = (card(page, text) for text in (GARLIC, CLINIC, "Lovely morning"))
    expect(garlic.locator(".repeats summary")).to_have_text(re.compile("3 posts3 accountsfirst.*reach 43"))
    garlic.get_by_text("3 posts").click()
    expect(garlic.locator(".post-text:visible")).to_have_count(3)

    for one, button, mark in ((chat, "Dismiss", "Dismissed"), (clinic, "Shortlist", "To check")):
        one.locator("[data-value]").get_by_role("button", name=button).click()
        expect(one.locator("article:not([data-unsaved]) .mark")).to_have_text(mark)
    page.get_by_role("button", name="Update the list").click()
    expect(page.locator("article.card")).to_have_count(2)

    expect(page.get_by_text("Known falsehood? False, by Bugle Fact Desk")).to_have_count(1)
    garlic.get_by_role("link", name="Story").click()
    earlier = page.locator(".st-key-already-checked")
    expect(earlier).to_contain_text(re.compile("Rated: False.*Bugle Fact Desk.*Likely match", re.DOTALL))
    earlier.get_by_role("button", name="Same claim").click()
    expect(earlier).to_contain_text("Confirmed by")
    page.get_by_role("link", name="Back to the queue").click()
    expect(garlic.get_by_text("Already checked: False")).to_be_visible()

    clinic.locator("[data-value] .post-text").click()
    page.keyboard.press("o")
    page.get_by_role("combobox", name="Owner").fill("Mira *K*")
    page.keyboard.press("Enter")
    history = page.locator(".st-key-history")
    history.get_by_text("History").click()
    expect(history).to_contain_text("Owner: none → “Mira *K*”")
    choose(page, "High")
    expect(history).to_contain_text("Harm: none → high")
    page.get_by_placeholder("What did you find?").fill("The ministry says <b>no</b> closure is planned.")
    page.get_by_placeholder("Links to sources").fill("ask the ministry")
    page.get_by_role("button", name="Add note").click()
    expect(page.locator(".message.error")).to_contain_text("not a web address")
    page.get_by_placeholder("Links to sources").fill("https://example.org/ministry")
    page.get_by_role("button", name="Add note").dblclick()
    expect(page.locator(".note")).to_contain_text("The ministry says <b>no</b> closure is planned.")
    expect(page.locator(".note a")).to_have_attribute("href", "https://example.org/ministry")
    claim_address = page.url

    page.get_by_role("link", name="Back to the queue").click()
    expect(clinic).to_contain_text("Owner: Mira *K*")
    open_menu(page, "Hand off")
    briefing = downloaded(page, "Briefing (HTML)")
    assert all(words in briefing for words in (CLINIC, "Mira *K*", "https://example.org/ministry"))
    assert GARLIC not in briefing

    page.goto(claim_address)
    page.get_by_label("The claim, in our words").fill("Halvermoor's hospitals close on Monday.")
    page.get_by_text("Our check").click()
    expect(history).to_contain_text("Stated claim")
    choose(page, "False")
    expect(page.get_by_text("To finish this check, mark it done.")).to_be_visible()
    choose(page, "Done")
    expect(history).to_contain_text("Status: to check → done")

    page.get_by_role("link", name="Back to the queue").click()
    open_menu(page, "Sort and filter")
    choose(page, "Single posts")
    expect(page.get_by_text("4 posts, page 1 of 1")).to_be_visible()
    choose(page, "Newest")
    expect(page.locator("article.card").first).to_contain_text("@cat")
    page.keyboard.press("Escape")
    open_menu(page, "Views")
    page.get_by_label("Save this view as").fill("Latest *posts*")
    page.keyboard.press("Enter")
    shared = page.get_by_role("link", name="Latest *posts*").evaluate("link => link.href")
    expect(page.get_by_test_id("stCode")).to_have_text(shared)
    page.goto(shared)
    expect(page.locator("article.card .byline b")).to_have_text(["@cat", "@dan", "@bob", "@ann"])

    open_menu(page, "Hand off")
    page.get_by_label("Your newsroom's name").fill("The Bugle")
    page.get_by_role("button", name="Save name").click()
    [review] = json.loads(downloaded(page, "ClaimReview"))
    assert review["author"]["name"] == "The Bugle"
    assert review["claimReviewed"] == "Halvermoor's hospitals close on Monday."
    assert review["reviewRating"]["alternateName"] == "False"
    assert page.get_by_text("You: ").count() == 0  # dismissing is no label


def expected_after(keys, count):
    statuses, cursor, done = ["new"] * count, 0, []
    for key in keys:
        if key in "sd":
            done.append((cursor, statuses[cursor]))
            statuses[cursor] = {"s": "to-check", "d": "dismissed"}[key]
        if key != "u":
            cursor = max(0, cursor + (-1 if key == "k" else 1))
        elif done:
            cursor, before = done.pop()
            statuses[cursor] = before
    return statuses


def test_100_keys_50_ms_apart_each_reach_their_claim_across_pages(page, serve):
    store, posts = Store.open(), [post(n, text=f"Town number {n} has {n + 200} cases") for n in range(110)]
    add(store, "tips", posts)
    with store.writing() as connection:
        scored = [ScoredPost(one, 0.99 - n / 200, False) for n, one in enumerate(posts)]
        predictions.save_scores(connection, find_model(ModelKind.RANKER).id, scored)
    group_all(store)
    ids = [one.id for one in posts]
    assert len(set(claims_of(store, ids).values())) == len(ids)

    def saved():
        expect(page.get_by_role("toolbar", name="Keys")).to_have_attribute("data-waiting", "0")
        return list(triage.statuses_of_posts(store, ids).values())

    dashboard = serve()
    page.goto(f"{dashboard.url}/?show=claims")  # the worker may link these posts into stories
    expect(page.locator("[data-current]")).to_contain_text("Town number 0 ")
    page.get_by_placeholder("Search posts").press_sequentially("dd")
    page.get_by_placeholder("Search posts").fill("")
    page.keyboard.press("Escape")

    keys = "".join(random.Random(1).choices("sdjku", weights=(8, 8, 2, 1, 2), k=100))
    expected = expected_after(keys, len(ids))
    assert expected.count("new") < 50
    page.keyboard.type(keys, delay=50)
    assert saved() == expected
    expect(page.locator("[data-current]")).to_be_in_viewport()
    expect(page).to_have_url(re.compile("page=4"))

    on_page = ids[60:80]
    page.keyboard.type("ad")
    assert saved() == ["dismissed" if one in on_page else was for one, was in zip(ids, expected, strict=True)]
    page.keyboard.press("u")
    assert saved() == expected

    dashboard.stop()
    page.keyboard.press("s")
    expect(page.get_by_role("toolbar", name="Keys")).to_contain_text("Saving…")
    assert expected[60] != "to-check"
    dashboard.start()
    assert saved()[60] == "to-check"


def test_the_keys_work_straight_after_choosing_a_stream(page, serve):
    store = Store.open()
    add(store, "tips", [post(1, text=GARLIC)])
    add(store, "wires", [post(2, text=CLINIC)])
    page.goto(f"{serve().url}/?stream=wires")
    expect(card(page, CLINIC)).to_be_visible()
    picker = page.locator(".st-key-stream-picker input")
    picker.click()
    page.get_by_role("option", name="tips").click()
    expect(card(page, GARLIC)).to_be_visible()
    expect(picker).not_to_be_focused()
    page.keyboard.press("x")
    expect(page.get_by_role("toolbar", name="Keys")).to_contain_text("1 selected")
