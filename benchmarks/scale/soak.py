"""Ten browsers at work at once, while a replay adds posts that the real models score and group."""

import itertools
import os
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser

from benchmarks.scale.browsing import FILTERS, SEARCHES, Journalist, chromium, serving
from benchmarks.scale.workspaces import STREAM, opened
from chtrumor_core.desk.live.collecting import Plan, SourceKind, add_collector
from chtrumor_core.desk.posts.streams import find_stream, post_count

BROWSERS = 10
_REPLAY = "replayed"
_READING_SECONDS = 4, 12
_BROWSERS_NICENESS = 10
_FAULTS = "[data-testid=stException], [data-testid=stAlertContentError]"


def run(home: Path, minutes: int) -> None:
    with opened(home) as store:
        name = f"{_REPLAY} {int(time.time())}"
        plan = Plan(source=SourceKind.REPLAY, query=STREAM, stream=name, cap=100_000, per_minute=120)
        add_collector(store, plan, "benchmark")
    with serving(home) as dashboard, ThreadPoolExecutor(BROWSERS) as people:
        until = time.monotonic() + 60 * minutes
        urls = (f"{dashboard.url}/?stream={name if n % 3 == 2 else STREAM}" for n in range(BROWSERS))
        working = [people.submit(_work, url, until, seed, home.parent) for seed, url in enumerate(urls)]
        server = psutil.Process(dashboard.process.pid)
        for minute in range(1, minutes + 1):
            time.sleep(60)
            worker = sum(child.memory_info().rss for child in server.children(recursive=True))
            print(
                f"minute {minute:2}: server {server.memory_info().rss >> 20} MB, worker {worker >> 20} MB",
                flush=True,
            )
        results = [one.result() for one in working]
        faults = sum(
            (found for _, found in results), Counter(tracebacks=dashboard.log.read_text().count("Traceback"))
        )
    took = sorted(itertools.chain.from_iterable(seconds for seconds, _ in results))
    with opened(home) as store:
        print(f"{post_count(store, find_stream(store, name).id):,} posts replayed")
    print(f"{len(took)} actions, median {median(took):.1f} s, slowest {took[-1]:.1f} s")
    print(f"errors: {dict(+faults) or 0}")


def _work(url: str, until: float, seed: int, folder: Path) -> tuple[list[float], Counter[str]]:
    """Leaves a screenshot of each failed action in the folder."""
    chance, took, faults = random.Random(seed), [], Counter[str]()
    time.sleep(2 * seed)
    with chromium() as browser:
        _give_way(browser)
        user = Journalist(browser, url, 2 * seed)
        user.page.on("console", lambda said: faults.update([said.text[:80]] * (said.type == "error")))
        user.page.on("pageerror", lambda error: faults.update([error.message]))
        search, narrow = (
            lambda: user.search(chance.choice(SEARCHES[:2])),
            lambda: user.filter(chance.choice(FILTERS)),
        )
        rounds = [user.open, user.turn_page, user.label, user.label, search, user.label, user.open, narrow]
        if _REPLAY in url:  # it starts empty, and may have one page or no match
            rounds = [user.open, user.label]
        for action in itertools.cycle(rounds):
            if time.monotonic() > until:
                break
            try:
                took.append(action())
            except Exception as error:  # a timeout counts too
                faults[str(error).partition("\n")[0]] += 1
                user.page.screenshot(path=folder / f"failed-{seed}-{len(took)}.png")
            faults.update(user.page.locator(_FAULTS).all_inner_texts())
            time.sleep(chance.uniform(*_READING_SECONDS))
    return took, faults


def _give_way(browser: Browser) -> None:
    """Real browsers have machines of their own. Here the ten together get as much CPU as the server."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    leader = next(one["id"] for one in processes if one["type"] == "browser")
    os.setpriority(os.PRIO_PGRP, os.getpgid(leader), _BROWSERS_NICENESS)
    with suppress(OSError):  # where Linux shares time by session
        Path(f"/proc/{leader}/autogroup").write_text(str(_BROWSERS_NICENESS))
