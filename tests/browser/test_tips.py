"""Pictures, from a chat export and from the tip box."""

import zipfile

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.pictures.correcting import correct_picture_text
from chtrumor_core.store import Store
from tests.browser.actions import card, choose, open_menu, upload
from tests.browser.faults import faults_on
from tests.screenshots import SAID, screenshot
from tests.workspaces import stored_posts

pytestmark = [pytest.mark.real_encoder, pytest.mark.usefixtures("tiny_models")]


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
    expect(page.locator(".source")).to_contain_text(SAID)

    # Both tips repeat that post, so they find its story without waiting for the sentence encoders.
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{url}/tip")
    send, source, story = map(
        page.locator, ("[data-testid=stChatInputSubmitButton]", ".source", ".st-key-tip-story")
    )
    picture = {"name": "tip.jpg", "mimeType": "image/jpeg", "buffer": screenshot(format="JPEG")}
    page.locator("input[type=file]").set_input_files(picture)
    send.click()
    expect(source).to_contain_text("read from a picture")
    expect(story).to_contain_text(SAID)
    assert faults_on(page, tmp_path / "tip.png") == []

    page.get_by_placeholder("Paste a message").fill(SAID.upper())
    send.click()
    expect(source).to_contain_text(SAID.upper())
    choose(page, "Keep")
    expect(page.get_by_text("Kept in “Tips”.")).to_be_visible()

    store = Store.open()
    page.goto(f"{url}/story?post={stored_posts(store)[0].id}")
    open_menu(page, "Correct the text")
    corrected = SAID.replace("Monday", "Monday last")
    page.get_by_label("What the picture says").fill(corrected)
    correct_picture_text(store, stored_posts(store)[0].picture, "Bo's reading", "bo", SAID)
    choose(page, "Save the text")
    expect(page.locator(".message.error")).to_contain_text("bo has changed the text to “Bo's reading”")
    expect(page.get_by_label("What the picture says")).to_have_value(corrected)
    choose(page, "Save the text")
    expect(page.get_by_label("What the picture says")).to_be_hidden()
    expect(source).to_contain_text(corrected)
    assert [one.text for one in stored_posts(store)] == [corrected, SAID.upper()]
