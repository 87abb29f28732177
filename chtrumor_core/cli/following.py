"""`chtrumor collect run`: collectors in the foreground, with a line whenever one has news."""

import time
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress
from datetime import UTC, datetime

import typer

from chtrumor_core.cli.output import note, warn
from chtrumor_core.cli.tables import printable
from chtrumor_core.desk.background import Duty, activity
from chtrumor_core.desk.live.collecting import all_collectors, has_unscored_posts, tally
from chtrumor_core.errors import InputError
from chtrumor_core.store import Store
from chtrumor_core.store.live.collectors import Collector, CollectorState
from chtrumor_core.worker.supervisor import running_worker
from chtrumor_core.worker.tasks.collecting import Collecting

_TICK_SECONDS = 0.25


def run_collectors(store: Store, *, score: bool) -> None:
    said = {one.id: "" for one, _ in all_collectors(store) if one.started}
    if not said:
        raise InputError(
            "No collector is started. Use `chtrumor collect add` or `chtrumor collect start` first."
        )
    began = datetime.now(UTC)
    with (
        suppress(KeyboardInterrupt),
        running_worker() if score else nullcontext() as worker,
        closing(Collecting(store)) as collecting,
    ):
        while _report_news(store, said):
            collecting.step()
            time.sleep(_TICK_SECONDS)
        if worker:
            _finish_scoring(store, began, lambda: worker.poll() is None)

    followed = [one for one, _ in reversed(all_collectors(store)) if one.id in said]
    for one in followed:
        typer.echo(f"Collector {one.id} is {one.state}: {_standing(one)}")
    if failed := [one for one in followed if one.state == CollectorState.FAILED]:
        raise InputError(f"Collector {failed[0].id} failed. {failed[0].message}")


def _report_news(store: Store, said: dict[int, str]) -> bool:
    """Prints each collector's changes. Returns False when no collector is started."""
    started = [one for one, _ in all_collectors(store) if one.started]
    for one in started:
        if said.get(one.id) != (line := _standing(one)):
            note(f"Collector {one.id}: {line}")
            said[one.id] = line
    return bool(started)


def _standing(collector: Collector) -> str:
    return printable(" ".join(filter(None, (f"{tally(collector)}.", collector.message, collector.note))))


def _finish_scoring(store: Store, began: datetime, is_working: Callable[[], bool]) -> None:
    if has_unscored_posts(store):
        note("Scoring the last posts. Ctrl+C leaves them for next time.")
    while has_unscored_posts(store):
        scoring = activity(store, Duty.SCORING)
        failure = scoring.error if scoring.updated_at and scoring.updated_at > began else None
        if failure or not is_working():
            warn(f"The posts are stored, but not all are scored yet. {failure or 'The worker stopped.'}")
            return
        time.sleep(_TICK_SECONDS)
