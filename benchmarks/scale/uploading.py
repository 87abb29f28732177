"""How soon an upload shows its first ranked posts, with the real ranker, and how the Queue is meanwhile."""

import shutil
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser

from benchmarks.scale.browsing import Journalist, serving
from tests.browser.actions import posts_file_field

_CHOOSING_A_FILE = 10  # seconds, in which the worker loads the ranker


def timings(browser: Browser, file: Path, home: Path) -> dict[str, float]:
    """On an empty workspace. The encoder must be on the machine, and have been used once."""
    shutil.rmtree(home, ignore_errors=True)
    with serving(home) as dashboard:
        user = Journalist(browser, dashboard.url)
        user.page.goto(dashboard.url)
        chooser = posts_file_field(user.page)
        chooser.wait_for(state="attached")
        time.sleep(_CHOOSING_A_FILE)
        started = time.perf_counter()
        chooser.set_input_files(file)
        button = user.page.get_by_role("button", name="Import and rank").first
        button.wait_for()
        previewed = time.perf_counter()
        button.click()
        user.page.locator("article.card").first.wait_for()
        took = {
            "Send and preview the file": previewed - started,
            "First ranked posts": time.perf_counter() - previewed,
        }
        time.sleep(3)
        user.page.screenshot(path=home.with_suffix(".png"))
        took["Open the Queue meanwhile"] = median(user.open() for _ in range(3))
        took["Save a label meanwhile"] = median(user.label() for _ in range(7))
        took["Turn a page meanwhile"] = median(user.turn_page() for _ in range(3))
        user.page.close()
    return took
