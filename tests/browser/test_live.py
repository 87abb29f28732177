"""Live sources on the pages, with the real worker and tweepy against an X on loopback."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.actions import card, posts_file_field
from tests.live.fakes import FakeX
from tests.workspaces import wait_for

pytestmark = pytest.mark.usefixtures("tiny_models")

FIRST = ["covid closed the clinic on Monday", "covid made me bake sourdough"]
LATER = ["covid vaccines hold 5 microchips", "covid tests cost $300 at the airport"]
REPLIES = ["That is false, I was there today", "Do you have a source?"]


@pytest.fixture
def x():
    with FakeX() as fake:
        yield fake


def test_following_x_from_the_first_post_to_the_export(page, serve, x, home, tmp_path):
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(frame)))
    dashboard = serve(**x.environment)
    live, texts = f"{dashboard.url}/sources?tab=live", page.locator("article.card .post-text")

    page.goto(live)
    page.get_by_text("X stream", exact=True).click()
    expect(page.get_by_text("Receives posts as they are written")).to_be_visible()
    page.locator(".st-key-query-x-stream input").fill("covid")
    page.get_by_role("button", name="Start collecting").click()
    collector = page.locator(".st-key-collector-1")
    expect(collector).to_contain_text("last heard")
    root, _ = (x.post(text) for text in FIRST)
    expect(collector).to_contain_text("2 of 500 posts")

    collector.get_by_role("link", name="Open the queue").click()
    expect(texts.first).to_be_visible()
    # The two may be scored apart, and then the second is announced.
    announcement = page.get_by_role("button", name=re.compile(r"Show \d+ new post"))
    expect(announcement.or_(texts.nth(1)).first).to_be_visible()
    page.reload()
    expect(texts).to_have_count(2)
    order = texts.all_inner_texts()
    for text in LATER:
        x.post(text)
    expect(announcement).to_contain_text("2 new posts")
    assert texts.all_inner_texts() == order
    announcement.click()
    expect(texts).to_have_count(4)
    expect(card(page, LATER[0]).locator(".score b")).to_have_text(re.compile(r"[01]\.\d\d"))

    page.goto(live)
    collector.get_by_role("button", name="Stop").click()
    expect(collector).to_contain_text("stopped")
    wait_for(lambda: not x.is_streaming)

    x.post(REPLIES[1], reply_to=x.post(REPLIES[0], author="bo", reply_to=root))
    page.goto(f"{dashboard.url}/thread?post={root}")
    page.get_by_role("button", name="Fetch this conversation").click()
    page.get_by_role("button", name="Fetch from X").click()
    expect(page.locator(".reply .post-text")).to_have_text(REPLIES)
    expect(page.locator(".verdict.model")).to_be_visible()

    page.goto(live)
    page.get_by_text("Replay", exact=True).click()
    page.get_by_role("spinbutton", name="Posts a minute").fill("600")
    page.get_by_role("button", name="Start the replay").click()
    expect(page.locator(".st-key-collector-2")).to_contain_text(re.compile("finished.*4 of 4 posts", re.S))

    (tmp_path / "ids.txt").write_text(x.post("The bridge is closed until May") + "\n" + root + "\n")
    page.goto(f"{dashboard.url}/sources")
    posts_file_field(page).set_input_files(tmp_path / "ids.txt")
    page.get_by_role("button", name="Fetch from X and rank").click()
    expect(card(page, "The bridge is closed until May")).to_be_visible()

    page.goto(f"{dashboard.url}/sources?tab=streams")
    page.get_by_role("button", name="Export the whole workspace").click()
    with page.expect_download() as download:
        page.locator(".st-key-export-all-posts-jsonl button").click()
    exported = Path(download.value.path()).read_bytes()

    stored = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    shown = [frame if isinstance(frame, bytes) else frame.encode() for frame in received]
    for place in (exported, b"".join(stored), b"".join(shown)):
        assert LATER[0].encode() in place
        assert x.TOKEN.encode() not in place
    assert x.TOKEN not in dashboard.log.read_text()
    assert {request.token for request in x.requests} == {x.TOKEN}
