"""A pasted thread, from the box through the tests of its attention into a stream."""

import re

import pytest
from playwright.sync_api import expect

from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.readers.pasted import read_pasted_thread
from chtrumor_core.records.posts import Veracity
from chtrumor_core.store import Store
from tests.browser.actions import choose, open_menu, settle
from tests.browser.test_pages import MARKUP
from tests.workspaces import rows, thread_of

TEXTS = ["The wells are shut", *MARKUP[:3], "=SUM(1,2) say so", "<b>Who</b> says so?", "This is not true"]
TYPED = "\n".join(f"@user{number % 3}: {text}" for number, text in enumerate(TEXTS))


def percentages(outcome):
    return [f"{outcome.veracity[name]:.0%}" for name in Veracity]


@pytest.mark.usefixtures("tiny_models")
def test_a_pasted_thread_is_read_questioned_and_kept(page, serve):
    from chtrumor_core.models.threads.model import ThreadModel

    page.goto(f"{serve().url}/try_thread")
    store, thread = Store.open(), read_pasted_thread(TYPED).thread
    model = ThreadModel(find_model(ModelKind.THREAD))

    def paste(text):
        page.get_by_role("textbox", name="The source post").fill(text)
        page.get_by_role("button", name="Read the thread").click()

    paste("https://x.com/ann/status/1240000000000000001")
    expect(page.locator(".message.error")).to_contain_text("without the posts' text")
    paste(TYPED)
    expect(page.locator(".post-text:not(.digest *)")).to_have_text(TEXTS)
    expect(page.locator(".verdict.model")).to_be_visible()
    expect(page.locator(".st-key-attention .heatmap-label")).to_have_count(5 * 6)
    expect(page.locator(".st-key-attention .heatmap-label", has_text="…")).to_have_count(0)

    settle(page)
    page.get_by_text("Test the attention").click()
    panel = page.locator(".st-key-probe")
    panel.get_by_role("button", name="The 5 most attended").click()
    reading = model.read(thread)
    heaviest = sorted(reading.posts[1:], key=lambda one: -one.attention)[:5]
    without = model.without(thread, [one.id for one in heaviest])
    expect(panel.locator(".outcome span.number")).to_have_text([*percentages(reading), *percentages(without)])
    expect(panel.get_by_text("Without 5 of them")).to_be_visible()
    panel.get_by_test_id("stDataFrame").hover()
    expect(panel.get_by_role("button", name="Search")).to_be_visible()
    expect(panel.get_by_role("button", name="Download")).to_have_count(0)
    panel.get_by_role("button", name="Put all back").click()
    expect(panel.get_by_text("Tick replies above")).to_be_visible()

    panel.get_by_role("tab", name="Weight beside effect").click()
    expect(panel.locator(".st-key-effects .bartext")).to_have_count(2 * 6)
    expect(panel.locator(".st-key-effects .ytick", has_text="<b>Who</b> says so?")).to_be_visible()
    panel.get_by_role("tab", name="As the replies came in").click()
    expect(panel.locator(".st-key-timeline .xtick")).to_have_text([str(count) for count in range(7)])

    page.get_by_text("Which post looks at which").click()
    heads = page.locator(".st-key-heads")
    expect(heads.locator(".heatmap-label")).to_have_count(7 * 7)
    choose(heads, "2")
    settle(page)
    heads.locator(".hm image").hover(force=True)  # its middle: reply 3 looks at itself
    weight = model.study(thread).heads.weights[1][3][3]
    expect(heads.locator(".hovertext")).to_contain_text(re.compile(rf"<img src=.*gives {weight:.2%}"))
    page.set_viewport_size({"width": 390, "height": 844})
    expect(heads.locator(".hm image")).to_be_hidden()
    expect(heads.locator(".phone-bars li").nth(3)).to_contain_text("Reply 3 <img src=")
    expect(heads.locator(".phone-bars .bar:visible")).to_have_count(7 * 3)
    panel.get_by_role("tab", name="Weight beside effect").click()
    expect(panel.locator(".phone-bars .bar:visible")).to_have_count(2 * 6)
    assert (page.title(), rows(store, "SELECT id FROM posts")) == ("Try a thread · chtrumor", [])

    open_menu(page, "Keep this thread")
    page.get_by_role("button", name="Keep and open").click()
    expect(page).to_have_url(re.compile(rf"/thread\?.*post={thread.id}"))
    expect(page.locator(".verdict.desk")).to_be_visible()
    assert thread_of(store, thread.id).fingerprint() == thread.fingerprint()
    store.close()
