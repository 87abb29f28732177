"""`chtrumor fact-checks`: the archives that the dashboard compares claims with."""

from pathlib import Path
from typing import Annotated

import typer

from chtrumor_core.cli.inputs import workspace
from chtrumor_core.cli.output import note, terminal_progress
from chtrumor_core.cli.reading import (
    print_report,
    reads_files,
)
from chtrumor_core.cli.tables import print_table, printable
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.readers import ReadOptions

app = typer.Typer(help="Keep the earlier fact-checks that claims are compared with.", no_args_is_help=True)


@app.command("import")
@reads_files
def import_(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="ClaimReview JSON, CSV, TSV or xlsx.")
    ],
    archive: Annotated[str | None, typer.Option(help="Its name. By default, the first file's.")] = None,
    *,
    options: ReadOptions,
) -> None:
    """Store fact-checks in the workspace, and leave the matching to the worker.

    The fields for --column are claim, title, publisher, rating, url, date, language and id.
    """
    from chtrumor_core.desk.factchecks.archives import import_fact_checks

    with terminal_progress() as progress:
        report = import_fact_checks(workspace(), paths, archive, options, progress)
    print_report(report.reading)
    typer.echo(printable(report.summary()))


@app.command()
def snopes() -> None:
    """Download and store the Snopes claims of CheckThat! 2020 (Shaar et al.; free for research use)."""
    from chtrumor_core.desk.factchecks.archives import import_snopes

    with terminal_progress() as progress:
        report = import_snopes(workspace(), progress)
    print_report(report.reading)
    typer.echo(report.summary())


@app.command()
def follow(
    feed: Annotated[str, typer.Argument(help="Its address, or a known feed's name, such as 'Full Fact'.")],
    archive: Annotated[str, typer.Option(help="Its name. By default, the feed's.")] = "",
    hours: Annotated[int, typer.Option(help="Between two fetches.")] = 24,
) -> None:
    """Keep an archive fresh from an RSS, Atom or ClaimReview feed."""
    from chtrumor_core.desk.factchecks import feeds

    name = printable(feeds.follow(workspace(), feed, archive, hours).name)
    note(f"Following {name}. The dashboard fetches it, and so does `chtrumor fact-checks refresh`.")


@app.command()
def unfollow(archive: str) -> None:
    """Stop fetching a feed. Its archive stays."""
    from chtrumor_core.desk.factchecks import feeds

    feeds.unfollow(workspace(), archive)
    note(f"No longer following {printable(archive)}.")


@app.command()
def refresh() -> None:
    """Fetch every feed now."""
    from chtrumor_core.desk.factchecks import feeds

    store, has_failed = workspace(), False
    if not (followed := feeds.all_feeds(store)):
        note("There are no feeds. Add one with `chtrumor fact-checks follow ADDRESS`.")
    for feed in followed:
        try:
            with terminal_progress() as progress:
                outcome = feeds.refresh(store, feed, progress)
            typer.echo(printable(f"{feed.name}: {outcome}"))
        except ChtrumorError as error:
            has_failed = True
            note(printable(f"error: {feed.name}: {error}"))
    raise typer.Exit(int(has_failed))


@app.command("list")
def list_() -> None:
    """Name the archives, and say what each covers and which feed it follows."""
    from chtrumor_core.desk.factchecks.archives import all_archives, coverage
    from chtrumor_core.desk.factchecks.feeds import all_feeds

    store = workspace()
    rows = [(archive.name, coverage(archive)) for archive in all_archives(store)]
    rows += [(feed.name, f"follows {feed.url} {feed.error or ''}") for feed in all_feeds(store)]
    if rows:
        print_table(("archive", "covers"), rows)
    else:
        note("There are no fact-checks yet. Add some with `chtrumor fact-checks import PATH`.")


@app.command()
def remove(archive: str) -> None:
    """Remove an archive. What people confirmed or rejected stays on those claims."""
    from chtrumor_core.desk.factchecks.archives import remove_archive

    remove_archive(workspace(), archive)
    note(f"Removed {printable(archive)}.")
