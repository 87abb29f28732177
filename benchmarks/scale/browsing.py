"""What a journalist waits for, measured in Chromium: from the action until the page shows its result."""

import itertools
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from tests.browser.dashboard import Dashboard

SEARCHES = ("virus", "masks", "garlic", "5g", "vaccine", "wuhan", "italy")
FILTERS = ("May do harm", "Has replies", "Not labelled", "Check-worthy")
_ANSWERS = (("Worth checking", "You: check-worthy"), ("Not worth it", "You: not check-worthy"))
_ROUNDS = 7
_CARDS = "article.card"
_SETTLED = """document.querySelector('[data-test-script-state=notRunning]')
    && !document.querySelector('[data-stale=true] article.card')"""
_ONE_BUTTON = """import streamlit as st
st.session_state.clicks = st.session_state.get("clicks", 0) + st.button("Click")
st.text(f"clicks: {st.session_state.clicks}")
"""
# Timed inside the page, from the button's going down, so that the driver's own delays don't count.
_TIME_A_CLICK = """([within, text]) => { window.took = new Promise((done, fail) => {
    setTimeout(() => fail(new Error('the click had no effect')), 60000);
    addEventListener('click', () => {
        const started = performance.now();
        new MutationObserver((_, watcher) => {
            if (!within.textContent.includes(text)) return;
            watcher.disconnect();
            requestAnimationFrame(() => done((performance.now() - started) / 1000));
        }).observe(within, { childList: true, characterData: true, subtree: true });
    }, { capture: true, once: true });
}); }"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def serving(home: Path) -> Iterator[Dashboard]:
    log = home.with_suffix(".log")
    log.unlink(missing_ok=True)
    dashboard = Dashboard(log, CHTRUMOR_HOME=str(home)).start()
    try:
        yield dashboard
    finally:
        dashboard.stop()


class Journalist:
    """Each action returns its seconds."""

    def __init__(self, browser: Browser, url: str, first_card: int = 0) -> None:
        self.page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
        self.page.set_default_timeout(120_000)
        self._url = f"{url}{'&' if '?' in url else '?'}label=1"
        self._labelled = itertools.count(first_card)

    def open(self) -> float:
        self.page.goto("about:blank")
        return self._until_other_cards(lambda: self.page.goto(self._url))

    def turn_page(self) -> float:
        following = self.page.get_by_role("button", name="Next page")
        following.scroll_into_view_if_needed()
        return self._until_other_cards(following.click)

    def search(self, words: str) -> float:
        box = self.page.get_by_placeholder("Search posts")
        box.fill(words)
        return self._until_other_cards(lambda: box.press("Enter"))

    def filter(self, name: str) -> float:
        self.page.get_by_test_id("stPopoverButton").filter(has_text="Sort and filter").click()
        pill = self.page.get_by_test_id("stPopoverBody").get_by_text(name, exact=True)
        pill.hover()
        chip = f"document.querySelector('.st-key-active-filters')?.textContent.includes({name!r})"
        took = self._timed(pill.click, chip)
        self.page.keyboard.press("Escape")
        return took

    def label(self) -> float:
        """Gives the next card the label that it doesn't have, and waits until it says so."""
        cards = self.page.locator("[class*=st-key-card-]")
        card = cards.nth(next(self._labelled) % cards.count())
        card.scroll_into_view_if_needed()
        button, saved = _ANSWERS[_ANSWERS[0][1] in card.inner_text()]
        self.page.evaluate(_TIME_A_CLICK, [card.element_handle(), saved])
        card.locator("button").get_by_text(button, exact=True).click()
        return float(self.page.evaluate("window.took"))

    def _until_other_cards(self, action: Callable[[], object]) -> float:
        shown = f"[...document.querySelectorAll('{_CARDS}')].map((one) => one.dataset.item).join()"
        return self._timed(action, f"![{self.page.evaluate(shown)!r}, ''].includes({shown})")

    def _timed(self, action: Callable[[], object], is_done: str) -> float:
        started = time.perf_counter()
        action()
        self.page.wait_for_function(f"{is_done} && {_SETTLED}")
        return time.perf_counter() - started


def timings(browser: Browser, url: str) -> dict[str, float]:
    """Medians, after a first visit that starts the worker and fills the browser's cache."""
    user, took = Journalist(browser, url), defaultdict(list)
    user.open()
    time.sleep(30)
    for number in range(_ROUNDS):
        took["Open the Queue"].append(user.open())
        took["Turn a page"].append(user.turn_page())
        took["Filter"].append(user.filter(FILTERS[number % len(FILTERS)]))
        user.open()
        took["Search"].append(user.search(SEARCHES[number]))
        for _ in range(2):
            time.sleep(1)
            took["Save a label"].append(user.label())
    user.page.close()
    return {name: median(seconds) for name, seconds in took.items()}


def one_button_click(browser: Browser) -> float:
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        Path(folder, "app.py").write_text(_ONE_BUTTON)
        settings = {"server.address": "127.0.0.1", "server.port": port, "server.headless": "true"}
        flags = [
            f"--{name}={value}" for name, value in (settings | {"browser.gatherUsageStats": "false"}).items()
        ]
        command = [sys.executable, "-m", "streamlit", "run", "app.py", *flags]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as server:
            try:
                time.sleep(8)
                page = browser.new_page()
                page.goto(f"http://127.0.0.1:{port}/?label=1")
                return median(_click(page, number) for number in range(1, 2 * _ROUNDS + 1))
            finally:
                server.kill()


def _click(page: Page, number: int) -> float:
    time.sleep(1)
    page.evaluate(_TIME_A_CLICK, [page.get_by_test_id("stMain").element_handle(), f"clicks: {number}"])
    page.get_by_role("button", name="Click").click()
    return float(page.evaluate("window.took"))
