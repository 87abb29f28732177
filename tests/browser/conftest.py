import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.dashboard import Dashboard
from tests.browser.forked import ForkedDashboard
from tests.workspaces import use_postgres

# The worker has to start torch, and perhaps fetch an encoder, before anything is ranked.
PATIENCE_MS = int(os.environ.get("BROWSER_PATIENCE_MS", "120000"))
expect.set_options(timeout=PATIENCE_MS)
# Chromium itself refuses other hosts, since routing requests through Playwright turns its cache off.
_FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-gpu"]
_FLAGS.append("--js-flags=--min-semi-space-size=32 --single-threaded-gc")  # less time on garbage
_OWN = ("http://127.0.0.1:", "https://127.0.0.1:", "blob:", "data:")


@pytest.fixture(scope="module")
def browser():
    # The headless shell is the same engine without the window, which takes seconds to draw for each test.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on PATH, or in $CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_FLAGS)


@pytest.fixture(autouse=True)
def database(request, home):
    """SQLite, unless the test is marked `on_postgres`."""
    if getattr(request, "param", None) == "postgres":
        use_postgres(request)


@pytest.fixture
def page(browser, tmp_path, request):
    """Fails the test if the page asks any other host for anything, or shows an exception."""
    context = browser.new_context(viewport={"width": 1366, "height": 768}, ignore_https_errors=True)
    context.set_default_timeout(PATIENCE_MS)
    outside = []
    context.on("request", lambda request: request.url.startswith(_OWN) or outside.append(request.url))
    page = context.new_page()
    page.on("pageerror", lambda error: print("page error:", error.stack))
    page.on(
        "console",
        lambda message: message.type == "error" and print("console:", message.text, message.location["url"]),
    )
    failures = request.session.testsfailed
    yield page
    if request.session.testsfailed > failures:
        page.screenshot(path=tmp_path / "last.png")
    exceptions = page.get_by_test_id("stException").count()
    context.close()
    assert (outside, exceptions) == ([], 0)


@pytest.fixture
def serve(tmp_path, home, request):
    """Starts a dashboard on this test's workspace, with further flags and environment variables if given.

    `as_command` starts the real command. Use it for variables that a library reads on import.
    Otherwise, unless the test is marked `real_encoder`, the worker groups posts by their words,
    and looks up a claim's fact-checks only when its page is opened. That saves time.
    """
    started = []

    def start(*flags, as_command=False, **environment):
        dashboard = (Dashboard if as_command else ForkedDashboard)(
            tmp_path / "server.log", *flags, **environment
        )
        dashboard.is_quick = not request.node.get_closest_marker("real_encoder")
        started.append(dashboard)
        return dashboard.start()

    yield start
    for dashboard in started:
        dashboard.stop()
        assert "Traceback" not in dashboard.log.read_text()


@pytest.fixture
def tiny_models(trained, home):
    """Puts quick models in use, for tests that don't depend on what the bundled ones say."""
    shutil.copytree(trained.models, home / "models")
