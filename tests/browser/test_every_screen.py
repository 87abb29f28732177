"""Every page, by touch at a phone's width, and checked by axe in both themes."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.cases.examples import add_examples
from chtrumor_core.desk.claims.claims import claim_of, claims_of
from chtrumor_core.desk.claims.triage import change
from chtrumor_core.desk.posts.importing import import_sample
from chtrumor_core.desk.posts.streams import find_stream
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Store
from tests.browser.actions import settle
from tests.browser.conftest import PATIENCE_MS
from tests.browser.faults import faults_on
from tests.cases import saved
from tests.workspaces import Predictor, add, post, stored_posts, tweet_id

# Each address, and something that it draws last.
PAGES = {
    "": "[data-testid=stPagination]",
    "claim?claim=2": ".st-key-panel-repeats",
    "story?story=2": ".post-text",
    "shortlist": "article.work",
    "tip": "text=You will see its score",
    f"thread?post={tweet_id(0)}": "article.reply",
    "settings": "text=Desk settings >> visible=true",
    "sources": ".st-key-import-pasted",
    "sources?tab=public": "text=Open the sample",
    "sources?tab=fact-checks": "text=Snopes >> visible=true",
    "sources?tab=live": "text=Recheck >> visible=true",
    "sources?tab=streams": "text=Export the whole workspace",
    "annotate?queue=random": ".deck .asked",
    "review": "text=Pair by pair",
    "review?view=disputes": "[class*=st-key-dispute-]",
    "review?view=history": "table.plain",
    "overview?stream=rising": ".rising",
    "try_thread": "textarea",
    "cases": "[class*=st-key-card-]",
    "cases?case=2": ".case polyline",  # an example, since the stand-in's case has no timeline
    "evaluate": ".js-plotly-plot",
    "evaluate?show=threads": ".st-key-association",
    "models": ".st-key-panel-ct-bert",
}
CHARTS_FIT = """[...document.querySelectorAll(".js-plotly-plot svg.main-svg")]
  .every((chart) => chart.getBoundingClientRect().right <= innerWidth)"""


@pytest.fixture
def url(serve, tiny_models):
    store = Store.open()
    now, rumour = (
        datetime.now(UTC),
        "The council has secretly sold the reservoir to a firm that bottles water",
    )
    copies = [post(number, text=rumour, created_at=now) for number in range(11, 14)]
    add(store, "rising", [post(10, created_at=now - timedelta(days=1)), *copies])
    claims_of(store, [one.id for one in copies])
    add(store, "wells", saved.POSTS)
    saved.save(store)
    add_examples(store)
    first, *_ = posts = stored_posts(store, find_stream(store, import_sample(store).stream))
    change(store, [claim_of(store, first.id)], "ann", status="checking", owner="ann", statement="It is shut")
    for number, one in enumerate(posts[:4]):
        annotate(store, one.id, Question.CHECK_WORTHY, "yes", "ann")
        annotate(store, one.id, Question.CHECK_WORTHY, "yes" if number else "no", "bo")
    predictor = Predictor(store)
    while predictor.step():
        pass
    return serve().url


def test_every_page_fits_a_phone_and_passes_axe_in_both_themes(browser, url, tmp_path):
    faults = []
    with browser.new_context(has_touch=True) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        for number, (address, last) in enumerate(PAGES.items()):
            page.goto(f"{url}/{address}")
            expect(page.locator(last).first).to_be_attached()
            for theme, width in (("dark", 1280), ("light", 390)):
                page.set_viewport_size({"width": width, "height": 844})
                page.emulate_media(color_scheme=theme)
                expect(page.locator("body")).to_have_css("color-scheme", theme)
                settle(page)
                page.wait_for_function(CHARTS_FIT)
                found = faults_on(page, tmp_path / f"{theme}-{number}.png")
                faults += [f"{theme} /{address}: {fault}" for fault in found]

        page.emulate_media(color_scheme="dark")
        page.goto(url)
        expect(page.locator("body")).to_have_css("color-scheme", "dark")  # which the menus inherit
        for menu, content in (("Views", "Link to this view"), ("Sort and filter", "Sort by")):
            page.get_by_test_id("stPopoverButton").filter(has_text=menu).tap()
            expect(page.get_by_text(content, exact=True)).to_be_visible()
            settle(page)
            faults += [f"{menu}: {fault}" for fault in faults_on(page, tmp_path / f"{menu}.png")]
            page.keyboard.press("Escape")
        assert not faults, "\n".join(faults)
        page.get_by_test_id("stMain").evaluate("main => main.append(new Image())")
        assert "image-alt: <img>" in faults_on(page, tmp_path / "planted.png")  # so the check can fail

        page.locator(".decide").first.get_by_role("button", name="Shortlist").tap()
        expect(page.locator("article:not([data-unsaved]) .mark").first).to_have_text("To check")
        page.get_by_test_id("stExpandSidebarButton").tap()
        page.get_by_role("link", name="Annotate").tap()
        page.locator(".deck .answers button").first.tap()
        expect(page.locator(".deck .status")).to_contain_text("Saved")
