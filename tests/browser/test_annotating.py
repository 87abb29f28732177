"""The Annotate and Review pages."""

import os
import random
import re
import signal
import time

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.annotation.suggestions import ModelIds
from chtrumor_core.desk.posts.streams import delete_stream
from chtrumor_core.records.posts import Question, Stance
from chtrumor_core.store import Store
from chtrumor_core.ui.annotate.deck import CARDS_PER_DEAL
from tests import workspaces
from tests.browser.actions import card, choose, open_page
from tests.workspaces import add, on_postgres, post, read_thread, rows, score, thread_of, tweet_id

MARKUP = "**bold** $1 and $2 <img src=https://example.org/a.png> ![a](https://example.org/b.png)"
ANSWERS = {"1": "yes", "2": "no", "t": "cant_tell", "o": "off_topic"}
# Notes which post is on screen as each key goes down, before the page hears of it.
WITNESS = """
window.seen = [];
const onScreen = () => document.querySelector(".deck .asked .post-text")?.textContent;
window.addEventListener("keydown", () => seen.push(onScreen()), true);
"""

pytestmark = pytest.mark.usefixtures("tiny_models")


def all_saved(page):
    expect(page.locator(".deck")).to_have_attribute("data-waiting", "0")


def type_fast(page, keys):
    start = time.monotonic()
    for number, key in enumerate(keys):
        time.sleep(max(0, start + number * 0.05 - time.monotonic()))
        page.keyboard.press(key)


def test_keys_50_ms_apart_land_on_the_post_on_screen_even_through_a_crash(page, serve):
    store = Store.open()
    total = CARDS_PER_DEAL + 5
    add(store, "tips", [post(number) for number in range(total)])
    page.add_init_script(WITNESS)
    dashboard = serve()
    page.goto(f"{dashboard.url}/annotate?queue=random&blind=1")
    expect(page.locator(".deck .count")).to_have_text(f"0 answered · {total} to go")

    def saved():
        sql = "SELECT text, value FROM annotations JOIN posts ON id = post_id ORDER BY annotations.number"
        return rows(store, sql)

    def typed():
        return list(zip(page.evaluate("seen"), map(ANSWERS.get, keys), strict=True))

    keys = random.Random(7).choices(list(ANSWERS), k=100)
    type_fast(page, keys)
    all_saved(page)
    assert saved() == typed()
    assert len(dict(saved())) == 100

    # Answers given while the server hangs wait in the tab, and outlast its death and a reload. They run past
    # the end of the first deal, so the second must already be there.
    os.kill(dashboard.process.pid, signal.SIGSTOP)
    late = "1" * (total - 100)
    keys += late
    page.keyboard.type(late)
    expect(page.get_by_text(f"it holds {len(late)} of your changes")).to_be_visible()
    expected = typed()
    dashboard.stop()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("about:blank")
    dashboard.start()
    page.goto(f"{dashboard.url}/annotate?queue=random&blind=1")
    expect(page.locator(".deck .count")).to_have_text(f"{total} answered · 0 to go")
    assert saved() == expected
    assert len(dict(expected)) == total
    sql = "SELECT DISTINCT picked_by, blind, suggestion FROM annotations"
    assert rows(store, sql) == [("random", True, None)]


@on_postgres
def test_a_thread_goes_from_annotator_to_editor(page, serve, monkeypatch):
    store = Store.open()
    add(store, "tips", [post(0, text=f"The claim {MARKUP}"), post(1, 0), post(2, 1, stance=Stance.DENY)])
    for number, answer in enumerate(["support", "comment", "deny"]):
        annotate(store, tweet_id(number), Question.STANCE, answer, "<b>bo</b>")
    monkeypatch.setattr(workspaces, "RANKER", ModelIds.in_use().ranker)
    monkeypatch.setattr(workspaces, "READER", ModelIds.in_use().thread)
    score(store, {0: 0.9})
    read_thread(store, thread_of(store, tweet_id(0)))
    url = serve().url
    page.context.add_cookies([{"name": "chtrumor_annotator", "value": "ann", "url": url}])
    face, asked = page.locator(".deck .face"), page.locator(".deck .asked")

    page.goto(f"{url}/annotate?question=stance&queue=top")
    expect(asked).to_contain_text(MARKUP)
    expect(face.locator(".chip")).to_contain_text(["Model: comment 100%", "<b>bo</b>: support"])
    page.keyboard.press("1")
    expect(asked).to_have_text("Post 1")
    page.get_by_text("Blind", exact=True).click()
    expect(face).to_have_text(re.compile(r"Post 1\s*$"))  # with no chip or link after it

    page.keyboard.type("2us")
    expect(asked).to_have_text("Post 2")
    expect(face.locator(".context .post-text")).to_have_text([f"The claim {MARKUP}", "Post 1"])
    expect(face).not_to_contain_text("Gold")
    page.keyboard.type("fc1 <i>sarcasm</i>: unsure\n3")
    page.get_by_role("button", name="Go through the 1 that you skipped").click()
    expect(asked).to_have_text("Post 1")
    page.locator(".answers").get_by_role("button", name="Comment").click()
    # The link waits for the answer.
    open_page(page, "Review")
    expect(page.get_by_text("Pair by pair")).to_be_visible()
    sql = "SELECT value, suggestion IS NULL, blind FROM annotations WHERE annotator = 'ann' ORDER BY number"
    assert rows(store, sql) == [
        ("support", False, False),
        *((value, True, True) for value in ("deny", None, "query", "comment")),
    ]

    expect(page.get_by_test_id("stMetric").filter(has_text="alpha")).to_contain_text("0.62")
    expect(page.locator("tr", has_text="<b>bo</b> and ann")).to_contain_text("0.57")
    choose(page, "Disputes")
    dispute = card(page, "Flagged by ann", "dispute")
    expect(dispute).to_contain_text("ann: 1 <i>sarcasm</i>: unsure")
    expect(page.get_by_text("0 ruled")).to_be_visible()
    dispute.get_by_label("Reason").fill("It is no question")
    dispute.get_by_role("button", name="Deny").click()
    expect(card(page, "Ruled: deny", "dispute").locator(".comments")).to_contain_text("It is no question")
    expect(page.get_by_text(re.compile("0 flagged .* 1 ruled"))).to_be_visible()

    page.goto(f"{url}/review?view=history&post={tweet_id(2)}")
    steps = [
        "Came labelled: deny",
        "Answered: deny",
        "Flagged it",
        "Commented",
        "Answered: query",
        "Ruled: deny",
    ]
    expect(page.locator(".scrolls td:nth-child(4)")).to_have_text([*steps, "Commented"])
    page.goto(f"{url}/thread?post={tweet_id(2)}")
    expect(page.get_by_text("Ruled: deny")).to_be_visible()


def test_the_deck_outlasts_failures_undoes_a_flag_and_leaves_a_deleted_stream(page, serve):
    store = Store.open()
    add(store, "other", [post(1000, text="Another stream")])
    stream = add(store, "tips", [post(number) for number in range(2 * CARDS_PER_DEAL + 5)])
    dashboard = serve()
    page.goto(f"{dashboard.url}/annotate?stream=tips&queue=random&blind=1")
    count = page.locator(".deck .count")
    expect(count).to_contain_text("0 answered")
    page.keyboard.type("1fu")
    expect(page.get_by_role("status").filter(has_text="Saved. Flag lifted")).to_be_visible()
    assert rows(store, "SELECT value FROM annotations") == [("yes",)]
    assert rows(store, "SELECT kind FROM remarks ORDER BY number") == [("flag",), ("unflag",)]

    with page.expect_console_message(lambda message: "not responding" in message.text):
        dashboard.stop()  # Streamlit opens its dialog when it logs that
    page.keyboard.type("22")
    expect(count).to_contain_text("3 answered")
    expect(page.get_by_role("dialog")).to_have_count(0)
    dashboard.start()
    all_saved(page)

    def rename_table(old, new):
        with store.writing() as connection:
            connection.exec_driver_sql(f"ALTER TABLE {old} RENAME TO {new}")

    rename_table("remarks", "away")  # dealing reads it, and answering does not
    page.keyboard.type("1" * CARDS_PER_DEAL)
    expect(page.get_by_text("Can't load more posts yet")).to_be_visible()
    all_saved(page)
    assert rows(store, "SELECT count(*) FROM annotations") == [(3 + CARDS_PER_DEAL,)]
    rename_table("away", "remarks")

    delete_stream(store, stream)
    expect(page.locator(".deck .asked")).to_contain_text("Another stream")


def test_on_a_phone_the_source_and_parent_do_not_hide_the_reply_that_is_asked_about(page, serve):
    earlier = {"text": "The wells are closed. " * 12, "stance": Stance.SUPPORT}
    add(Store.open(), "tips", [post(0, **earlier), post(1, 0, **earlier), post(2, 1, text="Not so. " * 20)])
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{serve().url}/annotate?question=stance&queue=random&blind=1&unlabelled=1")
    expect(page.locator(".deck .asked")).to_contain_text("Not so.")
    assert page.locator(".deck .face").evaluate("face => face.scrollHeight > face.clientHeight")
    expect(page.locator(".deck .asked")).to_be_in_viewport(ratio=0.95)


def test_a_blind_annotator_can_unfold_more_replies_and_cancel_a_comment(page, serve):
    store = Store.open()
    add(store, "tips", [post(0), *(post(number, 0) for number in range(1, 9))])
    page.goto(f"{serve().url}/annotate?question=veracity&queue=random&blind=1")
    page.get_by_text("3 more replies").click()
    expect(page.locator(".deck .context:visible")).to_have_count(8)
    page.get_by_role("button", name="Add comment").click()
    page.get_by_label("Comment", exact=True).fill("Never mind")
    page.get_by_role("button", name="Cancel").click()
    page.keyboard.press("1")
    expect(page.locator(".deck .count")).to_contain_text("1 answered")
    all_saved(page)
    assert rows(store, "SELECT count(*) FROM remarks") == [(0,)]
