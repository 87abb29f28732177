"""`chtrumor evaluate`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, BinaryIO

import typer

import chtrumor_core
from chtrumor_core.cli.inputs import ModelOption, PathsArgument, announced_model, posts_in
from chtrumor_core.cli.output import OutputOption, note, open_output, terminal_progress, warn
from chtrumor_core.cli.reading import ColumnOption, DayFirstOption, EncodingOption, SheetOption, read_options
from chtrumor_core.cli.tables import printable, write_text_table
from chtrumor_core.errors import InputError
from chtrumor_core.metrics.comparison import side_by_side
from chtrumor_core.metrics.ranking import RankingReport
from chtrumor_core.metrics.threads import ThreadReport
from chtrumor_core.metrics.wording import (
    class_rows,
    difference_sentence,
    figure,
    precision_figure,
    trained_on_warning,
)
from chtrumor_core.models.folder import ModelFolder, ModelKind
from chtrumor_core.posts import Post


def evaluate(
    kind: Annotated[ModelKind, typer.Argument(help="Which model to evaluate.")],
    paths: PathsArgument,
    model: ModelOption = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="MODEL", help="Another ranker, to test against the first. Can be repeated."),
    ] = None,
    unseen: Annotated[
        bool, typer.Option("--unseen", help="Leave out the posts that any of the rankers was trained on.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    output: OutputOption = None,
    column: ColumnOption = None,
    day_first: DayFirstOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
) -> None:
    """Measure a model against gold labels, with 95% intervals."""
    if kind is ModelKind.THREAD and (against or unseen):
        raise InputError("--against and --unseen are for rankers. Evaluate each thread model with --model.")
    posts = posts_in(paths, read_options(column, day_first, encoding, sheet))
    folder = announced_model(kind, model)
    # Without labels, the usual way says what is missing.
    if (against or unseen) and (labelled := [post for post in posts if post.check_worthy is not None]):
        rankers = [folder, *(announced_model(kind, name) for name in against or ())]
        with open_output(output, paths) as out:
            _compare(labelled, rankers, unseen, as_json, out)
        return
    measure = chtrumor_core.evaluate_ranker if kind is ModelKind.RANKER else chtrumor_core.evaluate_threads
    with open_output(output, paths) as out:
        with terminal_progress() as progress:
            report = measure(posts, model=folder.path, progress=progress)
        if as_json:
            _write_json(_record(folder, report), out)
        elif isinstance(report, RankingReport):
            _write_ranking(report, out)
        else:
            _write_threads(report, out)
    if report.trained_on:
        total, things = (
            (report.labelled, "posts") if isinstance(report, RankingReport) else (report.threads, "threads")
        )
        warn(trained_on_warning(report.trained_on, total, things))


def _compare(
    labelled: Sequence[Post], rankers: Sequence[ModelFolder], unseen: bool, as_json: bool, out: BinaryIO
) -> None:
    folders = {ranker.id: ranker for ranker in rankers}
    if len(folders) < len(rankers):
        raise InputError("The same ranker is named twice. `chtrumor models` lists the others.")
    places = {post.id: place for place, post in enumerate(labelled)}
    by_model = {}
    with terminal_progress() as progress:
        for model_id, folder in folders.items():
            ranked = chtrumor_core.rank(labelled, model=folder.path, progress=progress)
            by_model[model_id] = sorted(ranked, key=lambda one: places[one.post.id])
    results, seen = side_by_side(by_model, include_seen=not unseen)
    if unseen and seen == len(labelled):
        raise InputError(f"All {seen:,} labelled posts were seen in training. Evaluate on other posts.")

    if as_json:
        first, *others = (_record(folders[one.model_id], one.report) for one in results)
        for record, result in zip(others, results[1:], strict=True):
            record["difference"] = result.difference and asdict(result.difference)
        _write_json(first | {"left_out": seen * unseen, "against": others}, out)
    else:
        for place, result in enumerate(results):
            out.write(b"\n" * bool(place) + printable(folders[result.model_id].name).encode() + b": ")
            _write_ranking(result.report, out)
            if result.difference:
                out.write(printable(difference_sentence(result.difference, rankers[0].name)).encode() + b"\n")
    if unseen:
        note(f"Left out {seen:,} of {len(labelled):,} labelled posts, as seen in training.")
    for result in results:
        if result.report.trained_on:
            flattered = trained_on_warning(result.report.trained_on, len(labelled), "posts")
            warn(f"{folders[result.model_id].name}: {flattered} --unseen leaves them out.")


def _record(folder: ModelFolder, report: RankingReport | ThreadReport) -> dict[str, object]:
    return {"model": folder.id, "encoder": folder.encoder_name, **asdict(report)}


def _write_json(record: dict[str, object], out: BinaryIO) -> None:
    out.write(json.dumps(record, indent=1).encode() + b"\n")


def _write_ranking(report: RankingReport, out: BinaryIO) -> None:
    out.write(f"{report.labelled:,} labelled posts, {report.check_worthy:,} of them check-worthy\n".encode())
    if report.map is None:
        out.write(b"Without a check-worthy post, no ranking is better than another.\n")
        return
    rows = [
        ("MAP", str(report.map)),
        ("R-precision", figure(report.r_precision)),
        ("Reciprocal rank", figure(report.reciprocal_rank)),
        *((f"P@{k}", precision_figure(p)) for k, p in report.precision_at.items()),
    ]
    write_text_table(("measure", "value (95% interval)"), rows, out)


def _write_threads(report: ThreadReport, out: BinaryIO) -> None:
    out.write(f"{report.threads:,} labelled threads\n".encode())
    parts = {
        "Stance": report.stance,
        "Stance, replies alone": report.reply_stance,
        "Veracity": report.veracity,
    }
    for title, part in parts.items():
        if part is None:
            out.write(f"\n{title}: nothing to measure\n".encode())
            continue
        out.write(f"\n{title}: macro-F1 {part.macro_f1}, accuracy {part.accuracy}\n".encode())
        rows = class_rows(part)
        headers = [*rows[0], *(f"as {name}" for name in part.classes)]
        cells = [[*row.values(), *map(str, counts)] for row, counts in zip(rows, part.confusion, strict=True)]
        write_text_table(headers, cells, out)
    if report.without_verdict:
        out.write(f"\nLabelled threads left out, with no verdict: {report.without_verdict:,}\n".encode())
