"""Signing in, and what each role is shown."""

import pytest
from playwright.sync_api import expect

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.team import team_file
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Store
from tests.browser.actions import card, choose, open_menu, upload
from tests.browser.https_proxy import HttpsProxy
from tests.browser.oidc_provider import Provider
from tests.certificates import self_signed
from tests.workspaces import add, post, rows, tweet_id, wait_for

ANN, ED = "ann@example.org", "ed@example.org"

pytestmark = pytest.mark.usefixtures("tiny_models")


@pytest.fixture
def store():
    store = Store.open()
    add(store, "Unpublished tips", [post(1), post(2)])
    team_file().write_text(f'annotators = ["{ANN}"]\neditors = ["{ED}"]')
    return store


@pytest.fixture
def provider(tmp_path, monkeypatch):
    with Provider() as provider:
        (tmp_path / ".streamlit").mkdir()
        (tmp_path / ".streamlit" / "secrets.toml").write_text(provider.settings())
        monkeypatch.chdir(tmp_path)
        yield provider


def sign_in(page, address, verified=True):
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("Email").fill(address)
    page.get_by_label("Verified").set_checked(verified)
    page.get_by_role("button", name="Continue").click()


def test_only_the_team_gets_in_and_each_works_under_their_own_name(page, serve, store, provider):
    url, sent = serve("--login", no_proxy="127.0.0.1").url, []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: sent.append(frame)))
    page.context.add_cookies([{"name": "chtrumor_annotator", "value": "Somebody", "url": url}])

    for address in ("sources", ""):  # the first finds the server cold
        page.goto(f"{url}/{address}")
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()
        expect(page.get_by_test_id("stSidebarNav")).to_have_count(0)
    for address, verified, reason in (
        (ED, False, "not verified"),
        ("eve@example.org", True, "not in this team"),
    ):
        sign_in(page, address, verified)
        expect(page.get_by_role("alert")).to_contain_text(reason)
        page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    assert b"Sign in" in b"".join(sent) and b"Unpublished" not in b"".join(sent)

    # The link that was opened outlasts the login.
    page.goto(f"{url}/annotate?queue=random&blind=1")
    sign_in(page, "Ann@Example.org")
    expect(page.locator(".deck .count")).to_have_text("0 answered · 2 to go")
    page.keyboard.type("11")
    wait_for(lambda: rows(store, "SELECT annotator FROM annotations") == [(ANN,), (ANN,)])
    annotate(store, tweet_id(1), Question.CHECK_WORTHY, "no", "Sam")
    for address, reason in (
        ("", "can decide on claims"),
        (f"claim?post={tweet_id(1)}", "can decide on claims"),
        ("review?view=disputes", "can rule on disputes"),
        ("models", "can train"),
        ("sources", "can add posts"),
    ):
        page.goto(f"{url}/{address}")
        expect(page.get_by_text(f"Only editors and admins {reason}").first).to_be_visible()
    expect(page.locator("input[type=file]")).to_have_count(0)
    open_menu(page, "Annotator")
    expect(page.get_by_test_id("stPopoverBody")).to_contain_text(ANN)
    page.get_by_role("button", name="Sign out").click()

    sign_in(page, ED)
    expect(card(page, "Post 1").get_by_role("button", name="Shortlist")).to_be_visible()
    page.goto(f"{url}/sources?tab=streams")
    expect(page.get_by_role("button", name="Delete").first).to_be_disabled()
    open_menu(page, "Export the whole workspace")
    with page.expect_download() as download:
        page.locator(".st-key-export-all-annotations-csv button").click()
    assert ANN in download.value.path().read_text(encoding="utf-8-sig")

    # A control that is already on screen stops working with the role.
    page.goto(f"{url}/review?view=disputes")
    dispute = card(page, "Post 1", "dispute")
    choose(dispute, "Worth checking")
    expect(dispute.get_by_text("Ruled: check-worthy").first).to_be_visible()
    team_file().write_text(f'annotators = ["{ED}"]')
    choose(dispute, "Not worth it")
    expect(dispute.get_by_text("Not saved. Only editors and admins can rule")).to_be_visible()
    assert rows(store, "SELECT annotator, value FROM annotations WHERE origin = 'ruling'") == [(ED, "yes")]
    team_file().write_text("annotators = [")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Nobody is let in")


def test_the_login_works_behind_an_https_proxy(page, serve, store, tmp_path, monkeypatch):
    certificate = tmp_path / "loopback.pem"
    tls = self_signed("127.0.0.1", certificate)
    (tmp_path / "new.csv").write_text("text\nAll the beds are taken\n")
    with Provider(tls) as provider, HttpsProxy(tls) as proxy:
        (tmp_path / ".streamlit").mkdir()
        (tmp_path / ".streamlit" / "secrets.toml").write_text(provider.settings(proxy.url))
        monkeypatch.chdir(tmp_path)
        proxy.target_port = serve("--login", no_proxy="127.0.0.1", SSL_CERT_FILE=str(certificate)).port
        for proxy.keeps_host in (True, False):
            page.goto(f"{proxy.url}/sources?tab=streams")
            sign_in(page, ED)
            open_menu(page, "Export the whole workspace")
            with page.expect_download() as download:
                page.locator(".st-key-export-all-posts-csv button").click()
            assert "Post 1" in download.value.path().read_text(encoding="utf-8-sig")
            page.goto(f"{proxy.url}/sources")
            upload(page, tmp_path / "new.csv")
            expect(card(page, "All the beds are taken")).to_be_visible()
            assert all(one["secure"] for one in page.context.cookies() if "streamlit_user" in one["name"])
            open_menu(page, "Editor")
            page.get_by_role("button", name="Sign out").click()
            expect(page.get_by_role("button", name="Sign in")).to_be_visible()
            assert page.request.get(download.value.url).status == 403


def test_a_name_is_asked_for_when_it_is_first_needed(page, serve, store):
    url = serve(CHTRUMOR_NAME="").url
    prompt = page.get_by_role("dialog", name="Your name")

    def answer(name):
        prompt.get_by_label("What is your name?").fill(name)
        page.keyboard.press("Enter")
        expect(prompt).to_have_count(0)

    page.goto(url)
    expect(page.locator("[data-current]")).to_be_visible()
    expect(prompt).to_have_count(0)
    page.keyboard.press("s")
    answer("Ada Dee")
    wait_for(lambda: rows(store, 'SELECT DISTINCT "by" FROM triage_events') == [("Ada Dee",)])
    page.goto(f"{url}/annotate?queue=random")
    expect(page.get_by_text("Saving as Ada Dee")).to_be_visible()

    page.context.clear_cookies()
    page.reload()
    answer("Bo")
    expect(page.get_by_text("Saving as Bo")).to_be_visible()

    annotate(store, tweet_id(1), Question.CHECK_WORTHY, "no", "Sam")
    annotate(store, tweet_id(1), Question.CHECK_WORTHY, "yes", "Tam")
    page.context.clear_cookies()
    page.goto(f"{url}/review?view=disputes")
    choose(card(page, "Post 1", "dispute"), "Worth checking")
    answer("Cy")
    rulings = "SELECT annotator, value FROM annotations WHERE origin = 'ruling'"
    wait_for(lambda: rows(store, rulings) == [("Cy", "yes")])


def test_a_proxy_names_the_user(page, serve, store):
    url = serve("--behind-proxy", "--user-header", "X-Forwarded-Email").url
    page.goto(f"{url}/sources")
    expect(page.get_by_role("alert")).to_contain_text("The proxy did not say who you are")
    page.set_extra_http_headers({"X-Forwarded-Email": ANN})
    page.goto(f"{url}/annotate?queue=random")
    expect(page.locator(".deck .count")).to_have_text("0 answered · 2 to go")
    page.keyboard.press("1")
    wait_for(lambda: rows(store, "SELECT annotator FROM annotations") == [(ANN,)])
