"""`chtrumor rank`."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Annotated, BinaryIO

import typer

import chtrumor_core
from chtrumor_core import cluster
from chtrumor_core.cli.cluster import ImportableOption, RayOption, chosen_format, joined
from chtrumor_core.cli.inputs import ModelOption, PathsArgument, announced_model, posts_in
from chtrumor_core.cli.output import OutputOption, note, open_output, terminal_progress, warn
from chtrumor_core.cli.reading import reads_files
from chtrumor_core.cli.tables import write_text_table
from chtrumor_core.metrics.ranking import scored_report
from chtrumor_core.metrics.wording import ranking_headline
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.readers import ReadOptions
from chtrumor_core.records.conversations import is_reply
from chtrumor_core.records.outputs import OUTPUTS
from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import ScoredPost
from chtrumor_core.writers import write_json_lines, write_table
from chtrumor_core.writers.predictions import phrase_records, score_details, score_record
from chtrumor_core.writers.records import as_cell
from chtrumor_core.writers.runs import write_run

_COLUMNS = ("rank", "id", "score", "text", "trained_on", *(output.name for output in OUTPUTS), "cant_judge")


class RankFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"
    CLEF = "clef"
    PARQUET = "parquet"


@reads_files
def rank(
    paths: PathsArgument,
    model: ModelOption = None,
    format: Annotated[
        RankFormat | None,
        typer.Option(help="By default a table, or jsonl with --ray. clef is a CheckThat! run file."),
    ] = None,
    why: Annotated[bool, typer.Option("--why", help="Add the phrases that moved each score most.")] = False,
    output: OutputOption = None,
    ray: RayOption = None,
    importable: ImportableOption = False,
    *,
    options: ReadOptions,
) -> None:
    """Rank posts by check-worthiness, best first."""
    format = RankFormat(chosen_format(format, output, importable=importable, on_cluster=ray is not None))
    importable = importable or format is RankFormat.PARQUET or (bool(ray) and format is RankFormat.JSONL)
    why = why or importable  # the Queue shows the phrases
    with joined(ray):
        posts = posts_in(paths, options)
        folder = announced_model(ModelKind.RANKER, model)
        with open_output(output, paths) as out:
            with terminal_progress() as progress:
                if ray:
                    ranked = cluster.rank(posts, folder, progress, why=why)
                else:
                    ranked = chtrumor_core.rank(posts, model=folder.path, why=why, progress=progress)
            if importable:
                _write_importable(_with_replies_in_order(ranked, posts), format, folder.id, out)
            else:
                _write(ranked, format, folder.id, why, out)
    report = scored_report([one for one in ranked if not one.trained_on], interval=False)
    if report.labelled:
        note(ranking_headline(report))
    if seen := sum(one.trained_on and one.post.check_worthy is not None for one in ranked):
        warn(f"The model was trained or tuned on {seen:,} of the labelled posts, so no figure counts them.")


def _with_replies_in_order(ranked: Sequence[ScoredPost], posts: Sequence[Post]) -> list[ScoredPost]:
    """Moves the replies to the end, in the order read. An import keeps undated replies in that order."""
    places = {post.id: place for place, post in enumerate(posts, 1) if is_reply(post)}
    return sorted(ranked, key=lambda one: places.get(one.post.id, 0))


def _write_importable(ranked: Sequence[ScoredPost], format: RankFormat, model_id: str, out: BinaryIO) -> None:
    records = (score_record(one, model_id) for one in ranked)
    if format is RankFormat.PARQUET:
        from chtrumor_core.writers.parquet import SCORES, write_parquet

        write_parquet(records, SCORES, out)
    else:
        write_json_lines(records, out)


def _write(ranked: Sequence[ScoredPost], format: RankFormat, model_id: str, why: bool, out: BinaryIO) -> None:
    if format is RankFormat.JSONL:
        write_json_lines(
            (_record(one) | ({"phrases": phrase_records(one)} if why else {}) for one in ranked), out
        )
    elif format is RankFormat.CSV:
        rows = (
            {
                "rank": str(place),
                **{name: _cell(value) for name, value in _record(one).items() if name in _COLUMNS},
                "why": _why(one),
            }
            for place, one in enumerate(ranked, 1)
        )
        write_table(rows, (*_COLUMNS, "why") if why else _COLUMNS, "csv", out)
    elif format is RankFormat.CLEF:
        write_run(ranked, model_id, out)
    else:
        lines = [
            (str(place), f"{one.score:.3f}{_marks(one)}", one.post.id, _marked(one))
            for place, one in enumerate(ranked, 1)
        ]
        write_text_table(("rank", "score", "id", "text"), lines, out)
        if any(one.trained_on for one in ranked):
            out.write(b"* The model was trained or tuned on this post.\n")
        if any(one.cant_judge for one in ranked):
            out.write(
                b"? The model can't judge this post: it has no words, or the model lacks its language.\n"
            )


def _record(one: ScoredPost) -> dict[str, object]:
    return {"id": one.post.id, "score": one.score, "text": one.post.text, **score_details(one)}


def _cell(value: object) -> str:
    return f"{value:.6f}" if isinstance(value, float) else as_cell(value)


def _marks(one: ScoredPost) -> str:
    return "*" * one.trained_on + "?" * bool(one.cant_judge)


def _marked(one: ScoredPost) -> str:
    text = one.post.text
    for phrase in reversed(one.phrases):
        words = text[phrase.start : phrase.end]
        text = f"{text[: phrase.start]}[{words} {phrase.contribution:+.2f}]{text[phrase.end :]}"
    return text


def _why(one: ScoredPost) -> str:
    strongest = sorted(one.phrases, key=lambda phrase: -abs(phrase.contribution))
    return "; ".join(f"{one.post.text[p.start : p.end]} ({p.contribution:+.2f})" for p in strongest)
