"""The options and messages of every command that reads posts from files."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from chtrumor_core.cli.output import note, warn
from chtrumor_core.errors import InputError
from chtrumor_core.readers import ReadOptions, ReadReport

_PANEL = "Reading files"
_LISTED_REJECTIONS = 20

ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="FIELD=HEADER",
        help="A field's column, such as text=Message. Repeat it for more. FIELD= leaves a field unread.",
        rich_help_panel=_PANEL,
    ),
]
DayFirstOption = Annotated[
    bool | None,
    typer.Option(
        "--day-first/--month-first",
        help="How to read 01/02/2020, if no date in the file shows it.",
        rich_help_panel=_PANEL,
    ),
]
EncodingOption = Annotated[
    str | None,
    typer.Option("--encoding", help="Such as cp1252, if letters look wrong.", rich_help_panel=_PANEL),
]
SheetOption = Annotated[
    str | None,
    typer.Option("--sheet", help="A workbook's sheet, by name or number.", rich_help_panel=_PANEL),
]


def read_options(
    column: ColumnOption = None,
    day_first: DayFirstOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
) -> ReadOptions:
    columns = {}
    for choice in column or ():
        field, equals, header = choice.partition("=")
        if not equals:
            raise InputError(f"--column takes FIELD=HEADER. Did you mean --column text={choice}?")
        columns[field.strip().lower().replace("-", "_")] = header
    return ReadOptions(columns=columns, day_first=day_first, encoding=encoding, sheet=sheet)


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the parameters of `read_options` in place of its own `options`."""
    own, shared = inspect.signature(command), inspect.signature(read_options).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        options = read_options(**{name: given.pop(name) for name in shared})
        command(**given, options=options)

    parameters = [*(one for one in own.parameters.values() if one.name != "options"), *shared.values()]
    run.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in parameters}
    return run


def print_report(report: ReadReport) -> None:
    """Call it once the posts have been read."""
    for sentence in report.overview():
        note(sentence)
    for warning in report.warnings:
        warn(warning)
    listed = report.rejected[:_LISTED_REJECTIONS]
    for file, line, reason in listed:
        warn(f"{file}, line {line} was skipped: {reason}.")
    if report.rejected_count > len(listed):
        warn(f"Skipped rows not listed here: {report.rejected_count - len(listed):,}.")
