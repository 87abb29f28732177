"""`chtrumor import` and `chtrumor export`."""

import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from chtrumor_core.cli.cases import write_case
from chtrumor_core.cli.inputs import workspace
from chtrumor_core.cli.output import OutputOption, open_output, terminal_progress, warn
from chtrumor_core.cli.reading import print_report, reads_files
from chtrumor_core.errors import InputError
from chtrumor_core.readers import ReadOptions


class Exportable(StrEnum):
    POSTS = "posts"
    ANNOTATIONS = "annotations"
    REMARKS = "remarks"
    SHORTLIST = "shortlist"
    CHECKS = "checks"
    CASE = "case"


class Format(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    XLSX = "xlsx"
    HTML = "html"
    MD = "md"
    MARKDOWN = "markdown"
    JSON = "json"
    CHECKTHAT = "checkthat"
    RUMOUREVAL = "rumoureval"


# The first of each is its default.
_FORMATS = {
    Exportable.POSTS: (Format.CSV, Format.JSONL, Format.XLSX, Format.CHECKTHAT, Format.RUMOUREVAL),
    Exportable.ANNOTATIONS: (Format.CSV, Format.JSONL, Format.XLSX),
    Exportable.REMARKS: (Format.CSV, Format.JSONL, Format.XLSX),
    Exportable.SHORTLIST: (Format.MD, Format.HTML, Format.CSV, Format.XLSX),
    Exportable.CHECKS: (Format.JSON,),
    Exportable.CASE: (Format.HTML,),
}
_DOCUMENTS = (Exportable.SHORTLIST, Exportable.CHECKS, Exportable.CASE)
_OTHER_NAMES = {"markdown": Format.MD, "htm": Format.HTML, "jsonld": Format.JSON}


@reads_files
def import_(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Files, folders or archives, and any label files."),
    ] = None,
    stream: Annotated[str | None, typer.Option(help="By default, named after the first path.")] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Import the invented sample instead.")] = False,
    dataset: Annotated[
        str | None,
        typer.Option(metavar="NAME[:SPLIT]", help="Import a public set instead, downloading it if need be."),
    ] = None,
    keep_phone_numbers: Annotated[
        bool,
        typer.Option("--keep-phone-numbers", help="Store those in senders' names, which are else masked."),
    ] = False,
    *,
    options: ReadOptions,
) -> None:
    """Store posts in the workspace. The dashboard's worker scores those that come without predictions."""
    from chtrumor_core.desk.posts import importing

    if [bool(paths), sample, bool(dataset)].count(True) != 1:
        raise InputError("Say what to import: one or more paths, or --sample, or --dataset NAME.")
    store = workspace()
    with terminal_progress() as progress:
        if paths:
            options = replace(options, keep_phone_numbers=keep_phone_numbers)
            report = importing.import_files(store, paths, stream, options, progress)
        elif dataset:
            name, _, split = dataset.partition(":")
            report = importing.import_dataset(store, name, split or None, stream, progress)
        else:
            report = importing.import_sample(store, stream)
    print_report(report.reading)
    typer.echo(report.summary())


def export(
    what: Annotated[
        Exportable,
        typer.Argument(
            help="Posts with their current labels; every annotation; comments, flags and skips; "
            "the shortlist of stories; finished checks, as ClaimReview; or a case study."
        ),
    ],
    case_id: Annotated[
        int | None, typer.Argument(metavar="[ID]", help="Which case study, as `chtrumor cases` lists it.")
    ] = None,
    stream: Annotated[str | None, typer.Option(help="By default, the whole workspace.")] = None,
    format: Annotated[
        Format | None,
        typer.Option(help="By default, as -o ends; or else csv, md for the shortlist, and json for checks."),
    ] = None,
    output: OutputOption = None,
    newsroom: Annotated[
        str, typer.Option(metavar="NAME", help="The checks' author, instead of the desk's name.")
    ] = "",
    mask_handles: Annotated[
        bool, typer.Option("--mask-handles", help="In a case study, write accounts as @user1, @user2...")
    ] = False,
) -> None:
    """Write out posts, annotations, remarks, the shortlist, finished checks or a case study."""
    from chtrumor_core.cli.handoff import export_checks, export_shortlist
    from chtrumor_core.desk.posts.exporting import (
        ExportFormat,
        GoldFormat,
        export_annotations,
        export_gold,
        export_posts,
        export_remarks,
    )
    from chtrumor_core.desk.posts.streams import find_stream

    _check_case_options(what, case_id, stream, mask_handles)
    chosen = _chosen_format(what, format, output)
    if chosen is Format.XLSX and output is None and sys.stdout.isatty():
        raise InputError("A workbook can't be shown in a terminal. Add -o FILE.xlsx.")
    store = workspace()
    found = None if stream is None else find_stream(store, stream)
    with open_output(output) as out:
        if case_id is not None:
            write_case(store, case_id, mask_handles, out)
        elif what is Exportable.SHORTLIST:
            export_shortlist(store, found, chosen, out)
        elif what is Exportable.CHECKS:
            export_checks(store, found, newsroom, out)
        elif chosen in (Format.CHECKTHAT, Format.RUMOUREVAL):
            if not export_gold(store, found, GoldFormat(chosen), out):
                label = "check-worthiness" if chosen is Format.CHECKTHAT else "stance or veracity"
                warn(
                    f"No real post has a {label} label, so none was written. Label some on the Annotate page."
                )
        else:
            exporters = {
                Exportable.POSTS: export_posts,
                Exportable.ANNOTATIONS: export_annotations,
                Exportable.REMARKS: export_remarks,
            }
            exporters[what](store, found, ExportFormat(chosen), out)


def _check_case_options(
    what: Exportable, case_id: int | None, stream: str | None, mask_handles: bool
) -> None:
    if what is not Exportable.CASE:
        if case_id is not None or mask_handles:
            raise typer.BadParameter("Only `export case` takes an id or --mask-handles.")
    elif case_id is None:
        raise InputError("Say which case study, as in `chtrumor export case 1`. `chtrumor cases` lists them.")
    elif stream is not None:
        raise InputError("A case study belongs to no stream. Leave out --stream.")


def _chosen_format(what: Exportable, format: Format | None, output: Path | None) -> Format:
    allowed = _FORMATS[what]
    asked = format or (output.suffix.lower().removeprefix(".") if output else "")
    asked = _OTHER_NAMES.get(asked, asked)
    if asked in allowed:
        return Format(asked)
    # Markdown in a file called briefing.pdf would help nobody. Posts go to a file of any name as CSV.
    is_misnamed = what in _DOCUMENTS and asked not in ("", "txt")
    if format or is_misnamed:
        raise InputError(f"`export {what}` can't write {asked}. Use --format {' or '.join(allowed)}.")
    return allowed[0]
