"""Case studies, from the Thread page to a file on another computer; and denials in the Queue."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from chtrumor_core.store import Store
from chtrumor_core.writers.case_study import write_html
from tests.browser.actions import card, open_menu, settle
from tests.browser.test_pages import MARKUP
from tests.cases.saved import POSTS, case_of
from tests.workspaces import add, on_postgres, post, rows, tweet_id


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_file_works_offline_shows_text_as_typed_and_prints_on_a_page(browser, tmp_path, scheme):
    texts = [*MARKUP, "</style></svg><script>document.title='run'</script>"]
    posts = [POSTS[0], *(replace(one, text=text) for one, text in zip(POSTS[1:], texts, strict=False))]
    file = tmp_path / "case.html"
    with file.open("wb") as out:
        write_html(case_of(posts, "</title><b>Wells</b>", MARKUP[2], MARKUP[1]), out)
    context = browser.new_context(offline=True, color_scheme=scheme, bypass_csp=True)  # it must not need that
    requests = []
    context.on("request", lambda request: requests.append(request.url))
    page = context.new_page()
    page.goto(file.as_uri())
    assert page.title() == page.locator("h1").inner_text() == "</title><b>Wells</b>"
    assert page.locator("tr.reply .typed").all_text_contents() == texts[::-1]
    assert page.locator("img, script, iframe, a[href^=javascript]").count() == 0
    expect(page.locator("svg polyline")).to_have_count(3)
    ink = {"light": "rgb(29, 36, 43)", "dark": "rgb(230, 232, 234)"}[scheme]
    expect(page.locator("h1")).to_have_css("color", ink)
    assert page.pdf(prefer_css_page_size=True).count(b"/Type /Page\n") == 1
    page.get_by_text("The whole conversation").click()
    expect(page.locator(".branch:visible")).to_have_count(len(posts))
    assert requests == [file.as_uri()]
    context.close()


@pytest.mark.usefixtures("tiny_models")
@on_postgres
def test_a_thread_is_counted_saved_presented_refreshed_exported_and_deleted(page, serve):
    store = Store.open()
    add(store, "tips", POSTS)
    url = serve().url
    page.goto(f"{url}/?sort=denials")
    expect(card(page, "wells have been closed")).to_contain_text(" of 6 den")

    page.goto(f"{url}/thread?post={tweet_id(0)}")
    page.get_by_role("button", name="Save as case study").click()
    page.get_by_label("Title", exact=True).fill("What *heron42* saw")
    page.get_by_role("dialog").get_by_role("button", name="Save", exact=True).dblclick()
    page.get_by_role("link", name="Open the case study").click()
    expect(page.locator(".case h1")).to_have_text("What *heron42* saw")
    assert len(rows(store, "SELECT id FROM cases")) == 1
    expect(page.locator(".case polyline")).to_have_count(3)

    add(store, "tips", [post(7, parent=0)])
    page.goto(f"{url}/cases?case=1")
    expect(page.locator(".case summary")).to_contain_text("6 replies")
    open_menu(page, "Out of date")
    page.get_by_role("button", name="Refresh the case").click()
    expect(page.locator(".case summary")).to_contain_text("7 replies")

    settle(page)
    page.get_by_role("button", name="Full screen").click()
    expect(page.locator(".projected:fullscreen")).to_be_focused()  # or a clicker's keys would not scroll it
    page.locator(".projected .leave").dispatch_event("click")  # it shows only on a touch screen
    expect(page.locator(".projected:fullscreen")).to_have_count(0)

    page.get_by_text("Mask handles").click()
    expect(page.locator(".case h1")).to_have_text("What *@user2* saw")
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export, masked").click()
    assert download.value.suggested_filename == "case-study-1-masked.html"
    assert "What *@user2* saw" in download.value.path().read_text()

    page.get_by_role("link", name="Case studies").click()
    expect(card(page, "heron42")).to_have_count(2)
    card(page, "(as of ").get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Delete the case study").click()
    expect(card(page, "heron42")).to_have_count(1)
    store.close()
