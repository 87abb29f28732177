"""The `chtrumor` command. Its modules import models and the database only inside the commands."""

import os
import sys
import warnings
from importlib.metadata import version as installed_version
from typing import Annotated

import typer

from chtrumor_core.cli import (
    backup,
    cases,
    collect,
    convert,
    datasets,
    evaluate,
    fact_checks,
    group,
    learn,
    match,
    models,
    rank,
    serve,
    streams,
    thread,
    train,
    workspace,
)
from chtrumor_core.errors import ChtrumorError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version and stop.")] = False,
) -> None:
    """A fact-checker's dashboard: rank posts by check-worthiness and read what their replies say.

    Without a command, it opens the dashboard.
    """
    if version:
        typer.echo(f"chtrumor {installed_version('chtrumor')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        serve.serve()


for command in (
    serve.serve,
    convert.convert,
    rank.rank,
    thread.thread,
    group.group,
    match.match,
    evaluate.evaluate,
):
    app.command()(command)
app.command("import")(workspace.import_)
app.command()(workspace.export)
app.command()(cases.cases)
app.command()(train.train)
app.command()(learn.learn)
app.command()(backup.backup)
app.command()(backup.restore)
app.add_typer(streams.app, name="streams")
app.add_typer(collect.app, name="collect")
app.add_typer(datasets.app, name="datasets")
app.add_typer(fact_checks.app, name="fact-checks")
app.add_typer(models.app, name="models")


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        app(prog_name="chtrumor")
    except ChtrumorError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        sys.exit(
            f"error: {error.strerror or error}{place}. Check the path, its permissions and the free space."
        )
