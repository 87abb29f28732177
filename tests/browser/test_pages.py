"""The pages' behaviour, on tiny models."""

import csv
import re
import socket

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.posts.importing import import_files, import_sample
from chtrumor_core.store import Store
from tests.browser.actions import card, choose, open_page, posts_file_field, settle, upload
from tests.workspaces import add, on_postgres, post

MARKUP = [
    "Masks are $3 each, or $20 for ten: 50% off %{x}",
    "**bold** :blue[blue] :mask: --> [link](https://example.org) ![pixel](https://example.org/pixel.png)",
    "<img src=https://example.org/a.png onerror=\"document.title='run'\"> <i>tags</i>",
    "javascript:alert(1) is no link\n    and this line is indented",
]

pytestmark = pytest.mark.usefixtures("tiny_models")


def test_each_page_opens_first_in_an_empty_workspace_and_offers_a_next_step(page, serve):
    url = serve().url
    for path, text in [
        ("thread", "Open the sample or add posts"),
        ("claim?claim=7", "Pick a claim from the queue"),
        ("overview", "Open the sample or add posts"),
        ("evaluate", "Open the sample or add posts"),
        ("sources", "Upload files"),
        ("models", "in use"),
        ("", "Open the sample"),
    ]:
        page.goto(f"{url}/{path}")
        expect(page.get_by_text(text).first).to_be_visible()
    page.get_by_role("button", name="Open the sample").click()
    expect(page.locator("article.card .chip:visible", has_text="invented")).to_have_count(20)
    expect(page.locator("article.card").nth(4)).to_be_in_viewport(ratio=1)

    expect(page.locator(".headline")).to_contain_text("183 labelled")
    open_page(page, "Evaluate")
    expect(page.get_by_text("holds invented posts")).to_be_visible()
    expect(page.get_by_text("P@50")).to_be_visible()
    page.locator(".st-key-evaluate-show").get_by_text("Threads").click()
    expect(page.get_by_text("12 labelled threads")).to_be_visible()
    expect(page.locator("table.shaded td")).to_have_count(4 * 4 + 3 * 3 + 3 * 3)


def test_the_place_in_the_queue_survives_a_visit_to_a_thread(page, serve):
    import_sample(Store.open())
    page.goto(serve().url)
    expect(page.locator(".headline")).to_contain_text("183 labelled")
    expect(page.get_by_text("stories, page 1 of")).to_be_visible()
    page.get_by_test_id("stPagination").get_by_text("2", exact=True).click()
    expect(page.locator(".rank").first).to_have_text("21")
    expect(page.locator(".rank").first).to_be_in_viewport()
    expect(page.locator("[class*=st-key-card-]").first).to_be_focused()

    alone = page.locator("[class*=st-key-card-]", has_text="no replies").first
    score = alone.locator(".score b").inner_text()
    alone.get_by_role("link", name="no replies").click()
    expect(page.get_by_text("has no replies here")).to_be_visible()
    expect(page.locator(".score b")).to_have_text([score])
    expect(page.locator(".verdict.model")).to_have_count(0)
    page.get_by_role("link", name="Back to the queue").click()
    expect(page.locator(".rank").first).to_have_text("21")

    page.get_by_placeholder("Search posts").fill("SURVIVED BY")
    page.keyboard.press("Enter")
    expect(page.locator("article.card")).to_have_count(1)
    expect(page).to_have_url(re.compile("q=SURVIVED"))
    page.goto(f"{page.url}&label=1")
    choose(page, "Not worth it")
    expect(page.get_by_text("You: not check-worthy")).to_be_visible()
    choose(page, "Not worth it")
    expect(page.get_by_text("You: not check-worthy")).to_have_count(0)


def test_tab_goes_through_an_open_menu(page, serve):
    add(Store.open(), "tips", [post(0)])
    page.goto(f"{serve().url}/annotate")
    expect(page.locator(".deck .count")).to_contain_text("to go")
    button = page.get_by_test_id("stPopoverButton")
    button.press("Enter")
    field = page.get_by_label("Your labels are saved under")
    expect(field).to_be_visible()
    page.keyboard.press("Tab")
    expect(field).to_be_focused()
    field.fill("ann")
    page.keyboard.press("Tab")
    expect(field).to_be_hidden()
    expect(page.get_by_text("Saving as ann")).to_be_visible()
    expect(button.locator("p")).to_have_text("Your name: ann")

    button.press("Enter")
    field.fill("Zoë ![x](https://example.org/x.png)")
    page.keyboard.press("Enter")
    expect(button.locator("p")).to_have_text("Your name: Zoë …")


def test_text_is_shown_as_typed_and_fetches_nothing(page, serve, tmp_path):
    with (tmp_path / "markup.csv").open("w", newline="") as out:
        rows = [(n, text, "<b>me</b>", 0 if n else "") for n, text in enumerate(MARKUP)]
        csv.writer(out).writerows([("id", "text", "author", "parent_id"), *rows])
    name = "![x](https://example.org/x.png) <u>*desk*</u>"
    import_files(Store.open(), [tmp_path / "markup.csv"], name)
    url = serve().url

    page.goto(url)
    expect(page.locator(".post-text")).to_have_text([MARKUP[0]])
    page.get_by_role("link", name="Open thread").click()
    expect(page.locator(".weighed .words")).to_have_count(len(MARKUP))
    expect(page.locator(".post-text:not(.digest *)")).to_have_count(len(MARKUP))
    assert page.locator(".post-text:not(.digest *)").all_text_contents() == MARKUP
    assert set(page.locator(".digest .post-text").all_text_contents()) <= set(MARKUP)
    assert set(page.locator(".weighed .words").all_text_contents()) == {f"Source: {MARKUP[0]}", *MARKUP[1:]}
    assert all(
        link.get_attribute("href").startswith("https://") for link in page.locator(".post-text a").all()
    )
    assert page.title() == "Thread · chtrumor"
    page.goto(f"{url}/sources?tab=streams")
    expect(page.get_by_text(name)).to_be_visible()


def test_bad_files_get_a_reason_and_unclear_columns_can_be_chosen(page, serve, tmp_path):
    url = serve().url
    for name, content, reason in [("empty.csv", b"", "empty"), ("photo.csv", bytes(range(256)) * 8, "text")]:
        (tmp_path / name).write_bytes(content)
        page.goto(url)
        posts_file_field(page).set_input_files(tmp_path / name)
        expect(page.locator(".message.error")).to_contain_text(re.compile(f"{name}.*{reason}"))

    (tmp_path / "odd.json").write_text('[{"uid": 1, "blurb": "The wells are dry"}]')
    page.goto(url)
    posts_file_field(page).set_input_files(tmp_path / "odd.json")
    page.get_by_role("combobox", name="Which field holds the posts' text?").click()
    page.get_by_role("option", name="blurb").click()
    expect(page.locator(".st-key-read-posts")).to_contain_text("The wells are dry")

    (tmp_path / "unclear.csv").write_text(
        "id,said,meant\n1,the clinic closed on monday,the clinic is open all week\n2,all beds are taken,\n"
    )
    page.goto(url)
    posts_file_field(page).set_input_files(tmp_path / "unclear.csv")
    expect(page.get_by_text("Which column holds the posts' text?")).to_be_visible()
    column = page.get_by_role("combobox", name="Text")
    column.scroll_into_view_if_needed()  # scrolling would close its list
    settle(page)
    column.click()
    page.get_by_role("option", name="meant").click()
    page.get_by_role("button", name="Import and rank").click()
    expect(page.get_by_text("unclear: 1 added, 0 already there, 1 rejected")).to_be_visible()
    expect(card(page, "the clinic is open all week")).to_be_visible()


def test_an_imports_report_stays_with_its_stream(page, serve, tmp_path):
    add(Store.open(), "tips", [post(0)])
    (tmp_path / "beds.csv").write_text("text\nAll the beds are taken\n")
    page.goto(f"{serve().url}/sources")
    upload(page, tmp_path / "beds.csv")
    report = page.get_by_text("beds: 1 added")
    expect(card(page, "All the beds are taken")).to_be_visible()
    expect(report).to_be_visible()
    page.get_by_role("combobox", name="Stream").click()
    page.get_by_role("option", name="tips").click()
    expect(card(page, "Post 0")).to_be_visible()
    expect(report).to_have_count(0)


@pytest.fixture
def dead_hub():
    """A port of our own that refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


def test_an_unreachable_hub_is_explained_and_the_posts_are_kept(page, serve, tmp_path, home, dead_hub):
    (home / "models" / "ranker-in-use.txt").unlink()
    (tmp_path / "posts.csv").write_text("text\nThe clinic closed on Monday\n")
    page.goto(serve(as_command=True, HF_ENDPOINT=dead_hub, HF_HOME=str(tmp_path / "no-cache")).url)
    upload(page, tmp_path / "posts.csv")
    expect(page.locator(".message.error")).to_contain_text("hub can't be reached")
    expect(page.get_by_role("button", name="Try again")).to_be_visible()

    open_page(page, "Models")
    page.locator(".st-key-use-ranker-tiny button").click()
    expect(page.locator(".st-key-use-ranker-default")).to_have_count(1)
    page.get_by_role("link", name="Queue").click()
    expect(card(page, "The clinic closed on Monday")).to_be_visible()


@on_postgres
def test_pasted_posts_become_a_stream_that_can_be_renamed_and_deleted(page, serve):
    url = serve().url
    page.goto(f"{url}/sources")
    page.get_by_role("textbox", name="A post on each line").fill(
        "The clinic closed on Monday\nAll the beds are taken"
    )
    page.get_by_role("button", name="Import and rank").click()
    beds = card(page, "All the beds are taken")
    expect(beds.get_by_role("button")).to_have_text(["Shortlist", "Dismiss"])
    page.get_by_role("link", name="Label posts").click()
    choose(beds, "Worth checking")
    expect(beds.get_by_role("button", name="Shortlist")).to_have_count(0)
    expect(page.get_by_text("You: check-worthy")).to_be_visible()

    page.goto(f"{url}/sources?tab=streams")
    page.get_by_role("button", name="Rename").click()
    page.get_by_role("textbox", name="New name").fill("Tips")
    page.get_by_role("button", name="Save the name").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("dialog")).to_contain_text(re.compile("“Tips” goes.*1 annotation", re.DOTALL))
    page.get_by_role("button", name="Delete the stream").click()
    expect(page.get_by_text("There are no streams yet")).to_be_visible()


def test_back_puts_the_cursor_on_the_card_that_was_open(page, serve):
    store = Store.open()
    add(store, "tips", [post(number) for number in range(45)])
    page.goto(f"{serve().url}/?show=posts")
    expect(page.get_by_text("45 posts, page 1 of 3")).to_be_visible()
    page.locator("[class*=st-key-card-]").last.get_by_role("link", name="no replies").click()
    for _ in range(2):
        shown = page.locator(".source .post-text").inner_text()
        page.get_by_role("link", name="Next").click()
        expect(page.locator(".source .post-text")).not_to_have_text(shown)
        settle(page)
    shown = page.locator(".source .post-text").inner_text()
    page.get_by_role("link", name="Back to the queue").click()
    expect(page.locator("[data-current] .post-text")).to_have_text(shown)
    expect(page.locator("[data-current] .rank")).to_have_text("22")
