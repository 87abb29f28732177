"""Pictures, from a chat export and from the tip box."""

import zipfile

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.claims.related import waiting_count
from chtrumor_core.store import Store
from tests.browser.actions import card, choose, open_menu, upload
from tests.browser.conftest import PATIENCE_MS
from tests.browser.test_every_screen import faults_on
from tests.screenshots import SAID, screenshot
from tests.workspaces import stored_posts, wait_for

pytestmark = [pytest.mark.real_encoder, pytest.mark.usefixtures("tiny_models")]

SHARKS = "Sharks are swimming down the flooded motorway"


def test_a_chats_picture_is_shown_and_corrected_and_a_tip_finds_its_story(page, serve, tmp_path):
    with zipfile.ZipFile(tmp_path / "chat.zip", "w") as export:
        export.writestr("chat.txt", "25/11/2023, 21:05 - +44 7700 900123: IMG-1.jpg (file attached)\n")
        export.writestr("IMG-1.jpg", screenshot(format="JPEG"))
    url = serve().url
    page.goto(f"{url}/sources")
    upload(page, tmp_path / "chat.zip")
    pictured = card(page, SAID)
    expect(pictured).to_contain_text("+44 •••123")
    expect(pictured).to_contain_text("read from a picture")
    expect(pictured.locator("img")).to_have_js_property("naturalWidth", 480)

    pictured.get_by_role("link", name="Story").click()
    open_menu(page, "Correct the text")
    corrected = SAID.replace("Monday", "Monday last")
    page.get_by_label("What the picture says").fill(corrected)
    choose(page, "Save the text")
    expect(page.locator(".source")).to_contain_text(corrected)

    store = Store.open()
    wait_for(lambda: not waiting_count(store), PATIENCE_MS / 1000)  # a tip meets only the stories made so far
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{url}/tip")
    send = page.get_by_test_id("stChatInputSubmitButton")
    picture = {"name": "tip.png", "mimeType": "image/png", "buffer": screenshot(scale=0.8)}
    page.locator("input[type=file]").set_input_files(picture)
    send.click()
    expect(page.locator(".source")).to_contain_text("read from a picture")
    expect(page.locator(".st-key-tip-story")).to_contain_text(corrected)
    assert faults_on(page, tmp_path / "tip.png") == []

    page.get_by_placeholder("Paste a message").fill(SHARKS)
    send.click()
    expect(page.locator(".source")).to_contain_text(SHARKS)
    expect(page.locator(".st-key-tip-story")).to_contain_text("no story so far")
    choose(page, "Keep")
    expect(page.get_by_text("Kept in “Tips”.")).to_be_visible()
    assert [one.text for one in stored_posts(store)] == [corrected, SHARKS]
