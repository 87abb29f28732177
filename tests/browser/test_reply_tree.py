"""Folding, filtering and correcting the tree of a long thread."""

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.annotation.suggestions import ModelIds
from chtrumor_core.records.predictions import Abstention
from chtrumor_core.store import Store
from chtrumor_core.store.predictions import predictions
from tests.browser.actions import choose, reply
from tests.thread_page.readings import reading_of
from tests.workspaces import add, post, rows, thread_of, tweet_id


@pytest.mark.usefixtures("tiny_models")
def test_a_long_thread_is_folded_filtered_and_corrected(page, serve):
    store, model_id = Store.open(), ModelIds.in_use().thread
    chain = [*(post(n, n - 1) for n in range(1, 47)), post(47, 46, text="fake news"), post(48, 47)]
    add(store, "Long", [post(0), *chain, post(49, 0, text="why so"), *(post(n, 0) for n in range(50, 301))])
    thread = thread_of(store, tweet_id(0))
    with store.writing() as connection:
        predictions.save_reading(connection, model_id, thread, reading_of(thread, None, Abstention.UNSURE))
    page.goto(f"{serve().url}/thread?post={thread.id}")
    texts, press = (
        page.locator(".reply .post-text"),
        lambda name: page.get_by_role("button", name=name).click(),
    )
    heaviest = [f"Post {number}" for number in range(296, 301)]

    expect(texts).to_have_count(40)
    reply(page, "Post 1").first.get_by_role("button", name="Fold this branch").click()
    expect(texts).to_have_text(["Post 1", "why so", *heaviest])
    expect(reply(page, "Post 1")).to_contain_text("Show 47 replies, with 1 denial")
    expect(reply(page, "Post 300").locator(".weight")).to_have_text("0.7%")
    press("Show 246 plain comments")
    press("Show more replies (213 left)")
    expect(texts).to_have_count(240)

    press("Denials and questions: 2")
    expect(texts).to_have_text(["Post 46", "fake news", "why so"])
    expect(page.get_by_role("button", name="Show 45 earlier replies")).to_be_visible()
    press("Show 1 reply")
    for text, stance in [
        ("Post 46", "Deny"),
        ("why so", "Comment"),
        ("Post 48", "Deny"),
        ("Post 46", "Deny"),
    ]:
        choose(reply(page, text), stance)
    expect(page.get_by_text("Saving…")).to_have_count(0)
    expect(page.locator(".reply .chip.outline")).to_have_text(["You: deny", "You: comment"])
    expect(page.get_by_role("button", name="questions: 0")).to_be_disabled()
    assert rows(store, "SELECT post_id, value, suggestion, model_id FROM annotations ORDER BY number") == [
        (tweet_id(46), "deny", "comment", model_id),
        (tweet_id(49), "comment", "query", model_id),
        (tweet_id(48), "deny", "comment", model_id),
        (tweet_id(46), None, "comment", model_id),
    ]

    # The effects fill in by themselves, and the tree stays as it was left.
    expect(page.locator(".st-key-attention .heatmap-label", has_text="…")).to_have_count(0)
    expect(page.locator(".st-key-attention .heatmap-label")).to_have_count(5 * 6)
    expect(texts).to_have_text(["Post 46", "fake news", "Post 48", "why so"])
    page.locator(".st-key-attention .hm image").first.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("Post 298")
