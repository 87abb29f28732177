import pytest
from playwright.sync_api import expect

from chtrumor_core.store import Store
from tests.workspaces import add, post

pytestmark = pytest.mark.real_encoder

CLAIM = "The health ministry secretly confirmed that the new water filters cause kidney failure."
CHAT = "Good morning dear family, I hope you all slept well. The garden is lovely and we baked bread today. "
FOREIGN = "El gobierno va a bloquear todas las cuentas bancarias el lunes, saquen su dinero hoy mismo."


def test_a_long_post_is_folded_around_its_claim_which_becomes_the_draft(serve, page, tmp_path):
    texts = f"{CHAT * 3}{CLAIM} {CHAT * 3}Love from Nan.", FOREIGN, CHAT
    add(Store.open(), "tips", [post(number, text=text) for number, text in enumerate(texts)])
    url = serve().url
    page.goto(url)
    card = page.locator("article.card", has_text="kidney")
    expect(card.locator(".carries-claim")).to_have_text(CLAIM)
    expect(page.locator("article.card", has_text="gobierno")).to_contain_text("check-worthy")
    expect(card).not_to_contain_text("Love from Nan", use_inner_text=True)
    for width in (390, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        expect(card.locator(".carries-claim")).to_be_visible()
        assert card.locator(".said").bounding_box()["width"] > 200
        page.screenshot(path=tmp_path / f"queue-{width}.png")
    card.locator(".fold > summary").last.click()
    expect(card).to_contain_text("Love from Nan", use_inner_text=True)

    page.goto(f"{url}/claim?post={post(0).id}")
    expect(page.get_by_text("From the post:")).to_be_visible()
    page.screenshot(path=tmp_path / "claim.png")
    page.get_by_role("button", name="Use as a draft").click()
    expect(page.get_by_label("The claim, in our words")).to_have_value(CLAIM)

    # Typing takes the offer away, which must not move the verdicts from under the next click.
    statement, verdict = (
        page.get_by_label("The claim, in our words"),
        page.get_by_role("button", name="Misleading"),
    )
    statement.clear()
    expect(page.get_by_text("From the post:")).to_be_visible()
    statement.fill("Filters do harm")
    assert not page.get_by_text("From the post:").is_visible()
    verdict.click()
    expect(verdict).to_have_attribute("aria-pressed", "true")

    page.goto(f"{url}/story?post={post(0).id}")
    expect(page.locator(".st-key-panel-evidence .carries-claim")).to_have_text(CLAIM)
