"""`chtrumor thread`."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from enum import StrEnum
from typing import Annotated, BinaryIO

import typer

import chtrumor_core
from chtrumor_core import cluster
from chtrumor_core.cli.cluster import ImportableOption, RayOption, chosen_format, joined
from chtrumor_core.cli.inputs import (
    ModelOption,
    PathsArgument,
    announced_model,
    posts_in,
    warn_of_missing_sources,
)
from chtrumor_core.cli.output import OutputOption, note, open_output, terminal_progress, warn
from chtrumor_core.cli.reading import reads_files
from chtrumor_core.cli.tables import printable, write_text_table
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.track_record import track_record
from chtrumor_core.readers import ReadOptions
from chtrumor_core.records.cautions import cautions
from chtrumor_core.records.conversations import find_threads, is_reply, reply_tree
from chtrumor_core.records.posts import Thread, Veracity
from chtrumor_core.records.predictions import Abstention, ThreadReading
from chtrumor_core.writers import write_json_lines
from chtrumor_core.writers.predictions import reading_record

_DEEPEST_INDENT = 4


class ThreadFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    PARQUET = "parquet"


@reads_files
def thread(
    paths: PathsArgument,
    model: ModelOption = None,
    format: Annotated[
        ThreadFormat | None, typer.Option(help="By default a table, or with --ray jsonl: a line per thread.")
    ] = None,
    output: OutputOption = None,
    ray: RayOption = None,
    importable: ImportableOption = False,
    *,
    options: ReadOptions,
) -> None:
    """Give each post's stance and attention, and each thread's verdict."""
    format = ThreadFormat(chosen_format(format, output, importable=importable, on_cluster=ray is not None))
    with joined(ray):
        posts = posts_in(paths, options)
        threads = find_threads(posts)
        _warn_of_gaps(threads)
        folder = announced_model(ModelKind.THREAD, model)
        with open_output(output, paths) as out:
            with terminal_progress() as progress:
                if ray:
                    readings = cluster.read_threads(threads, folder, progress)
                else:
                    readings = chtrumor_core.read_threads(posts, model=folder.path, progress=progress)
            _write(zip(threads, readings, strict=True), format, folder.id, importable or bool(ray), out)
    given = {reading.verdict for reading in readings}
    if records := dict.fromkeys(track_record(folder.training, one) for one in Veracity if one in given):
        note("\n".join(["A verdict is a reading of the replies, not a fact-check.", *records]))
    for reading in readings:
        if reading.left_out:
            name = printable(reading.id)
            warn(f"Thread {name} is too long: its last {reading.left_out:,} replies were left out.")


def _warn_of_gaps(threads: Sequence[Thread]) -> None:
    if not any(one.replies for one in threads):
        warn("No post here has replies, so none gets a verdict. Replies need a parent_id or conversation_id.")
    warn_of_missing_sources(threads)


def _write(
    read: Iterable[tuple[Thread, ThreadReading]],
    format: ThreadFormat,
    model_id: str,
    importable: bool,
    out: BinaryIO,
) -> None:
    if format is ThreadFormat.TABLE:
        for one, reading in read:
            _write_table(one, reading, out)
    elif format is ThreadFormat.PARQUET:
        from chtrumor_core.writers.parquet import READINGS, write_parquet

        write_parquet((reading_record(*pair, model_id) for pair in read), READINGS, out)
    elif importable:
        write_json_lines((reading_record(*pair, model_id) for pair in read), out)
    else:
        write_json_lines((asdict(reading) for _, reading in read), out)


def _write_table(thread: Thread, reading: ThreadReading, out: BinaryIO) -> None:
    odds = ", ".join(f"{name} {probability:.0%}" for name, probability in reading.veracity.items())
    verdict = reading.leaning.lower() if reading.verdict else f"{reading.abstention}, so no verdict"
    if reading.abstention is not Abstention.UNKNOWN_LANGUAGE:
        verdict += f" ({odds})"
    seen = " [the model was trained or tuned on this thread]" if reading.trained_on else ""
    out.write(f"Thread {printable(thread.id)}: {verdict}{seen}\n".encode())
    if is_reply(thread.source):
        out.write(b"Caution: The source post is missing, so the first reply stands in for it.\n")
    for caution in cautions(thread, reading):
        out.write(f"Caution: {printable(caution.message)}\n".encode())
    read = {post.id: post for post in reading.posts}
    rows = []
    for post, depth in [(thread.source, 0), *((branch.post, branch.depth) for branch in reply_tree(thread))]:
        if found := read.get(post.id):
            stance = found.likeliest_stance
            said = "can't judge" if found.cant_judge else f"{stance} {found.stance[stance]:.0%}"
            text = f"{'>' * min(depth, _DEEPEST_INDENT)} {post.text}"
            rows.append((said, f"{found.attention:.3f}", text))
    write_text_table(("stance", "attention", "text"), rows, out)
    out.write(b"\n")
