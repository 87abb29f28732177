"""The forms for a feed, an alert and a large upload."""

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.queue.views import save_view
from chtrumor_core.live import settings
from chtrumor_core.store import Store
from tests.browser.actions import choose, open_menu, posts_file_field
from tests.live.fakes.server import FakeServer, Reply
from tests.workspaces import add, post, rows

pytestmark = pytest.mark.usefixtures("tiny_models")

RSS = b"""<rss version="2.0"><channel><title>Bugle</title>
<item><title>No, the harbour bridge has not been sold</title><guid>bridge</guid></item></channel></rss>"""


class Outside(FakeServer):
    def answer(self, request):
        return Reply(RSS if request.path == "/rss" else b"ok")


def test_the_forms_that_bring_things_in_and_send_them_out(page, serve, tmp_path):
    store = Store.open()
    stream = add(store, "tips", [post(1)])
    save_view(store, "Everything", stream, {}, "Ann")
    with Outside() as outside:
        url = serve(**{settings.TRUSTED_SERVERS: outside.url, "no_proxy": "*"}).url
        page.goto(f"{url}/sources?tab=fact-checks")
        address = page.get_by_label("Or a feed's address")
        address.fill(f"{outside.url}/rss")
        choose(page, "Follow")
        expect(page.get_by_text("1 fact-check added")).to_be_visible()
        expect(address).to_have_value("")

        page.goto(f"{url}/settings")
        page.get_by_label("Webhook or apprise address", exact=True).fill(f"{outside.url}/hook")
        choose(page, "Add the alert, and send a test")
        expect(page.get_by_text("nothing announced yet")).to_be_visible()
        assert [one.path for one in outside.requests] == ["/rss", "/hook"]

    open_menu(page, "Remove")
    assert rows(store, "SELECT count(*) FROM alerts") == [(1,)]
    page.get_by_role("button", name="Remove the alert").click()
    expect(page.get_by_text("nothing announced yet")).to_have_count(0)

    page.goto(f"{url}/sources")
    (tmp_path / "large.csv").write_text(
        "title,selftext\n" + f"The bridge is shut,{'So it is. ' * 100}\n" * 20_000
    )
    posts_file_field(page).set_input_files(tmp_path / "large.csv")
    expect(page.get_by_text("Read as: Reddit. This preview covers the first 5 posts.")).to_be_visible()
    expect(page.locator(".st-key-read-posts")).to_contain_text("The bridge is shut")
