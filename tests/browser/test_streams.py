"""The list of streams, its exports, and saved views."""

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.queue.views import save_view, saved_views
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import ensure_stream
from tests.browser.actions import open_menu
from tests.workspaces import add, post, wait_for

pytestmark = pytest.mark.usefixtures("tiny_models")


def test_one_of_500_streams_is_exported_while_a_colleague_labels(page, serve):
    store = Store.open()
    tips = add(store, "tips", [*map(post, range(5)), post(5, topic="x" * 40_000)])
    save_view(store, "Old view", tips, {}, "ann")
    with store.writing() as connection:
        for number in range(499):
            ensure_stream(connection, f"Day {number}")
    url, colleague = serve().url, page.context.new_page()
    page.goto(f"{url}/sources?tab=streams")
    expect(page.get_by_role("button", name="Rename")).to_have_count(10)
    page.get_by_placeholder("Search 500 streams").fill("TIP")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Rename")).to_have_count(1)
    page.locator(f".st-key-export-{tips.id} button").first.click()
    with page.expect_download() as download:
        page.locator(f".st-key-export-{tips.id}-posts-csv button").click()
    page.locator(f".st-key-export-{tips.id}-posts-xlsx button").click()
    expect(
        page.get_by_text("tips-posts.xlsx could not be made. A value of topic is too long")
    ).to_be_visible()

    # A slow browser fetches the file only after the colleague's page has run a few times.
    colleague.goto(f"{url}/annotate?stream=tips&queue=random")
    for answered in range(4):
        expect(colleague.locator(".deck .count")).to_contain_text(f"{answered} answered")
        colleague.keyboard.press("1")
        expect(colleague.locator(".deck")).to_have_attribute("data-waiting", "0")
    assert "Post 4" in page.request.get(download.value.url).text()

    page.goto(f"{url}/?stream=tips")
    open_menu(page, "Views")
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_text("Delete it for the whole desk?")).to_be_visible()
    assert len(saved_views(store)) == 1
    page.get_by_role("button", name="Delete the view").click()
    wait_for(lambda: not saved_views(store))
