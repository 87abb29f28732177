"""`chtrumor evaluate thread`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import BinaryIO

from chtrumor_core.cli.inputs import warn_of_missing_sources
from chtrumor_core.cli.output import note, terminal_progress, warn
from chtrumor_core.cli.tables import printable, write_json, write_text_table
from chtrumor_core.errors import InputError
from chtrumor_core.metrics.significance import FEWEST_TO_TEST
from chtrumor_core.metrics.threads import (
    ThreadReport,
    compare_guesses,
    stance_guesses,
    thread_report,
    veracity_guesses,
)
from chtrumor_core.metrics.wording import class_rows, mcnemar_sentence, trained_on_warning
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.records.conversations import labelled_threads
from chtrumor_core.records.posts import Post

_TASKS = {"stance": stance_guesses, "veracity": veracity_guesses}


def evaluate_threads(
    posts: Sequence[Post], models: Sequence[ModelFolder], unseen: bool, as_json: bool, out: BinaryIO
) -> None:
    """Each model after the first is tested against it."""
    threads = labelled_threads(posts)
    warn_of_missing_sources(threads)
    if unseen:
        seen, total = [model.seen_posts() for model in models], len(threads)
        threads = [thread for thread in threads if not any(thread.source in one for one in seen)]
        if not threads:
            raise InputError(f"All {total:,} labelled threads were seen in training. Use --include-seen.")
        if len(threads) < total:
            note(f"Left out {total - len(threads):,} of {total:,} labelled threads, as seen in training.")
    if len(threads) < FEWEST_TO_TEST:
        warn(f"With under {FEWEST_TO_TEST} labelled threads, these figures and their intervals say little.")
    from chtrumor_core.models.threads.model import ThreadModel

    with terminal_progress() as progress:
        readings = [ThreadModel(model, progress).answers(threads, progress) for model in models]
    records: list[dict[str, object]] = []
    for model, its in zip(models, readings, strict=True):
        report = thread_report(threads, its)
        tests = {
            task: test
            for task, guesses in _TASKS.items()
            if records and (test := compare_guesses(guesses(threads, readings[0]), guesses(threads, its)))
        }
        record = {"model": model.id, "encoder": model.encoder_name, **asdict(report)}
        if not as_json:
            out.write(b"\n" * bool(records) + f"{printable(model.name)}: ".encode() * (len(models) > 1))
            _write_report(report, out)
            for task, test in tests.items():
                out.write(f"\n{printable(mcnemar_sentence(test, task, models[0].name))}\n".encode())
        if records:
            record["mcnemar"] = {task: asdict(test) for task, test in tests.items()}
        records.append(record)
        if report.trained_on:
            flattered = trained_on_warning(report.trained_on, report.threads, "threads")
            warn(f"{model.name}: " * (len(models) > 1) + flattered)
    if as_json:
        write_json(records[0] | ({"against": records[1:]} if records[1:] else {}), out)


def _write_report(report: ThreadReport, out: BinaryIO) -> None:
    out.write(f"{report.threads:,} labelled threads\n".encode())
    parts = {
        "Stance": report.stance,
        "Stance, replies alone": report.reply_stance,
        "Veracity": report.veracity,
    }
    if report.without_verdict:
        parts["Veracity, had it never abstained"] = report.likeliest_veracity
    for title, part in parts.items():
        if part is None:
            out.write(f"\n{title}: nothing to measure\n".encode())
        else:
            out.write(f"\n{title}: macro-F1 {part.macro_f1}, accuracy {part.accuracy}\n".encode())
            rows = class_rows(part)
            headers = [*rows[0], *(f"as {name}" for name in part.classes)]
            confusion = zip(rows, part.confusion, strict=True)
            write_text_table(headers, [[*row.values(), *map(str, counts)] for row, counts in confusion], out)
        if title == "Veracity" and report.without_verdict:
            out.write(f"Labelled threads left out, with no verdict: {report.without_verdict:,}\n".encode())
