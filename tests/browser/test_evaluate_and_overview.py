from dataclasses import replace
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.claims.claims import claim_of
from chtrumor_core.desk.claims.triage import change
from chtrumor_core.records.labels import PickedBy
from chtrumor_core.records.posts import Question
from tests.evaluate.rivals import CONTRARY, CONTRARY_SEED, rival_folders, rivals
from tests.tiny_models import ranker_posts, thread_posts
from tests.workspaces import Predictor, add, only_sqlite, post, store

__all__ = ["rival_folders", "rivals", "store"]

MARKUP = "vaccine kills **all** <img src=https://example.org/a.png> $5 or $6"


@only_sqlite
def test_a_researcher_compares_rankers_and_an_editor_hands_off_what_is_rising(page, serve, store, rivals):
    start = datetime(2020, 3, 1, tzinfo=UTC)
    copies = [post(n, text=MARKUP, created_at=start + timedelta(days=min(n * 9, 9))) for n in range(4)]
    add(store, "news", copies)
    change(store, {claim_of(store, one.id) for one in copies}, "Ana", status="to-check", owner="Bo")
    add(store, "threads", thread_posts(6, seed=7))
    # They tie, so wherever they rank, one of them is a miss.
    twins = [replace(one, check_worthy=bool(place)) for place, one in enumerate(copies[:2])]
    labelled = [*ranker_posts(30, seed=7), *ranker_posts(4, seed=CONTRARY_SEED), *twins]
    add(store, "labelled", labelled)
    annotate(store, labelled[1].id, Question.CHECK_WORTHY, "no", "Ana", picked_by=PickedBy.TOP)
    predictor = Predictor(store)
    while predictor.step():  # leaves the server's worker only the rival
        pass
    url = serve().url

    def pick(widget, option):
        page.locator(f".st-key-evaluate-{widget}").get_by_role("button", name="Open").click()
        page.get_by_role("option", name=option).click()

    page.goto(f"{url}/evaluate?stream=labelled")
    expect(page.get_by_text("36 labelled posts: 18 check-worthy")).to_be_visible()
    expect(page.get_by_text("own scores picked 1 post")).to_be_visible()
    expect(page.get_by_role("cell", name="too few posts")).to_have_count(1)
    pick("model", CONTRARY)
    page.keyboard.press("Escape")
    expect(page.locator(".difference")).to_contain_text("Worse than tiny")
    expect(page.get_by_text("Left out: 4 labelled posts used to train or tune contrary")).to_be_visible()
    expect(page.locator(".scatterlayer .trace")).to_have_count(3 * 3)
    with page.expect_download() as saved:
        page.get_by_role("button", name="run file").last.click()
    assert saved.value.path().read_text().count(f"\t{rivals[1].id}\n") == 36
    page.get_by_text("Include training posts", exact=True).click()
    expect(page.get_by_text("flattered by 4 labelled posts")).to_be_visible()
    pick("labels", "Labels by Ana")
    expect(page.get_by_text("no order is better than another")).to_be_visible()
    pick("labels", "gold labels")
    expect(page.get_by_text("own scores picked")).to_have_count(0)
    page.reload()
    expect(page.locator(".difference")).to_be_visible()
    page.locator("[class*=st-key-card-miss]", has_text=MARKUP).get_by_role("link", name="Open").click()
    expect(page.locator(".source .post-text")).to_have_text(MARKUP)

    page.goto(f"{url}/evaluate?stream=threads")
    expect(page.get_by_text("6 labelled threads")).to_be_visible()
    expect(page.locator(".st-key-association td")).to_have_count(3 * 3)

    page.goto(f"{url}/overview?stream=news")
    expect(page.get_by_role("link", name="1 to check")).to_be_visible()
    expect(page.get_by_role("heading", name="Posts per 6 hours")).to_be_visible()
    expect(page.locator(".growth")).to_have_text("+3")
    page.get_by_role("button", name="Hand off").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Briefing").click()
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Open the story").click()
    expect(page.locator(".source .post-text")).to_have_text(MARKUP)
    page.set_content(saved.value.path().read_text(encoding="utf-8"))
    expect(page.locator("blockquote")).to_have_text(MARKUP)
    expect(page.locator("section.desk")).to_contain_text("Bo")
