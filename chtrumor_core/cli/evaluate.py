"""`chtrumor evaluate`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, BinaryIO

import typer

import chtrumor_core
from chtrumor_core.cli.evaluate_threads import evaluate_threads
from chtrumor_core.cli.inputs import ModelOption, PathsArgument, announced_model, posts_in
from chtrumor_core.cli.output import OutputOption, note, open_output, terminal_progress, warn
from chtrumor_core.cli.reading import reads_files
from chtrumor_core.cli.tables import printable, write_json, write_text_table
from chtrumor_core.errors import InputError
from chtrumor_core.metrics.comparison import side_by_side
from chtrumor_core.metrics.ranking import RankingReport
from chtrumor_core.metrics.wording import difference_sentence, figure, precision_figure, trained_on_warning
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.readers import ReadOptions
from chtrumor_core.records.conversations import labelled_posts
from chtrumor_core.records.posts import Post

_CALLED = {ModelKind.RANKER: "ranker", ModelKind.THREAD: "thread model"}


@reads_files
def evaluate(
    kind: Annotated[ModelKind, typer.Argument(help="Which model to evaluate.")],
    paths: PathsArgument,
    model: ModelOption = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="MODEL", help="Another model, to test against the first. Can be repeated."),
    ] = None,
    unseen: Annotated[
        bool,
        typer.Option("--unseen/--include-seen", help="Leave out what any of the models was trained on."),
    ] = True,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
    output: OutputOption = None,
    *,
    options: ReadOptions,
) -> None:
    """Measure a model against gold labels, with 95% intervals."""
    posts = posts_in(paths, options)
    models = [announced_model(kind, name) for name in (model, *(against or ()))]
    if len({one.id for one in models}) < len(models):
        raise InputError(f"The same {_CALLED[kind]} is named twice. `chtrumor models` lists the others.")
    with open_output(output, paths) as out:
        if kind is ModelKind.THREAD:
            evaluate_threads(posts, models, unseen, as_json, out)
        else:
            _compare(labelled_posts(posts), models, unseen, as_json, out)


def _compare(
    labelled: Sequence[Post], rankers: Sequence[ModelFolder], unseen: bool, as_json: bool, out: BinaryIO
) -> None:
    folders = {ranker.id: ranker for ranker in rankers}
    places = {post.id: place for place, post in enumerate(labelled)}
    by_model = {}
    with terminal_progress() as progress:
        for model_id, folder in folders.items():
            ranked = chtrumor_core.rank(labelled, model=folder.path, progress=progress)
            by_model[model_id] = sorted(ranked, key=lambda one: places[one.post.id])
    results, seen = side_by_side(by_model, include_seen=not unseen)
    if unseen and seen == len(labelled):
        raise InputError(f"All {seen:,} labelled posts were seen in training. Use others, or --include-seen.")

    if as_json:
        first, *others = (_record(folders[one.model_id], one.report) for one in results)
        for record, result in zip(others, results[1:], strict=True):
            record["difference"] = result.difference and asdict(result.difference)
        write_json(first | {"left_out": seen * unseen, "against": others}, out)
    else:
        for place, result in enumerate(results):
            out.write(
                b"\n" * bool(place) + f"{printable(rankers[place].name)}: ".encode() * (len(rankers) > 1)
            )
            _write_ranking(result.report, out)
            if result.difference:
                out.write(printable(difference_sentence(result.difference, rankers[0].name)).encode() + b"\n")
    if unseen and seen:
        note(f"Left out {seen:,} of {len(labelled):,} labelled posts, as seen in training.")
    for result in results:
        if result.report.trained_on:
            flattered = trained_on_warning(result.report.trained_on, len(labelled), "posts")
            warn(f"{folders[result.model_id].name}: {flattered}")


def _record(folder: ModelFolder, report: RankingReport) -> dict[str, object]:
    return {"model": folder.id, "encoder": folder.encoder_name, **asdict(report)}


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
