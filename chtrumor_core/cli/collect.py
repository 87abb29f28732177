"""`chtrumor collect`."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chtrumor_core.cli.inputs import workspace
from chtrumor_core.cli.output import note, terminal_progress, warn
from chtrumor_core.cli.tables import print_table
from chtrumor_core.errors import InputError

if TYPE_CHECKING:
    from chtrumor_core.store.live.collectors import Collector

app = typer.Typer(
    help="Follow X, Bluesky or Mastodon, fetch conversations, or replay a stream.", no_args_is_help=True
)

Number = Annotated[int, typer.Argument(help="The collector's number, from `collect list`.")]
_BY = "the command line"
_WHO_RUNS_IT = "It collects while `chtrumor serve` or `chtrumor collect run` is running."


class Source(StrEnum):
    X_SEARCH = "x-search"
    X_STREAM = "x-stream"
    BLUESKY = "bluesky"
    MASTODON = "mastodon"
    REPLAY = "replay"


@app.command()
def add(
    source: Source,
    query: Annotated[str, typer.Argument(help="A search, a Mastodon hashtag, or the stream to replay.")],
    stream: Annotated[str | None, typer.Option(help="By default, named after the query.")] = None,
    cap: Annotated[int | None, typer.Option(help="Stop at this many posts: 500, or a whole replay.")] = None,
    past: Annotated[bool, typer.Option("--past", help="Go back beyond the latest page of posts.")] = False,
    every: Annotated[float | None, typer.Option(help="Seconds between polls: 30, or 60 on Bluesky.")] = None,
    server: Annotated[str | None, typer.Option(help="For Mastodon. By default, MASTODON_SERVER.")] = None,
    per_minute: Annotated[float, typer.Option(help="A replay's speed, in posts.")] = 30,
    start: Annotated[bool, typer.Option(help="Start it at once.")] = True,
) -> None:
    """Set up a collector."""
    from chtrumor_core.desk.live.collecting import Plan, SourceKind, add_collector

    plan = Plan(
        source=SourceKind(source),
        query=query,
        stream=stream,
        cap=cap,
        past=past,
        every=every,
        server=server,
        per_minute=per_minute,
    )
    _announce(add_collector(workspace(), plan, _BY, start=start))


def _announce(collector: "Collector") -> None:
    from chtrumor_core.desk.live.collecting import tally

    typer.echo(f"Collector {collector.id} is {collector.state}: {tally(collector)}.")
    if collector.started:
        note(_WHO_RUNS_IT)


@app.command("list")
def list_(as_json: Annotated[bool, typer.Option("--json", help="A JSON line for each.")] = False) -> None:
    """Show each collector, its count and how it is doing."""
    from chtrumor_core.desk.live.collecting import all_collectors, describe, dollars

    found = all_collectors(workspace())[::-1]
    if as_json:
        names = "id", "source", "query", "stream", "count", "cap", "cost", "message", "note"
        for one, status in found:
            typer.echo(json.dumps({name: getattr(one, name) for name in names} | {"status": status}))
    elif not found:
        note("There are no collectors. Set one up with `chtrumor collect add`.")
    else:
        rows = [
            (
                *(str(one.id), one.source, describe(one), one.stream, f"{one.count:,}/{one.cap:,}"),
                dollars(one.cost) if one.cost else "",
                " ".join(filter(None, (f"{status.capitalize()}.", one.message, one.note))),
            )
            for one, status in found
        ]
        headers = "number", "source", "follows", "stream", "posts", "cost", "status"
        print_table(headers, rows)


@app.command()
def start(
    number: Number, cap: Annotated[int | None, typer.Option(help="A new cap, counting what it has.")] = None
) -> None:
    """Start a collector, from where it stopped."""
    from chtrumor_core.desk.live.collecting import start_collector

    _announce(start_collector(workspace(), number, _BY, cap))


@app.command()
def stop(number: Number) -> None:
    """Stop a collector, whichever process runs it."""
    from chtrumor_core.desk.live.collecting import stop_collector

    _announce(stop_collector(workspace(), number, _BY))


@app.command()
def remove(number: Number) -> None:
    """Remove a collector. Its posts stay."""
    from chtrumor_core.desk.live.collecting import remove_collector

    remove_collector(workspace(), number)
    typer.echo(f"Collector {number} is removed.")


@app.command()
def run(score: Annotated[bool, typer.Option(help="Score the posts as they come.")] = True) -> None:
    """Run the started collectors without the dashboard, until they end or Ctrl+C."""
    from chtrumor_core.cli.following import run_collectors

    run_collectors(workspace(), score=score)


@app.command()
def conversation(
    post: Annotated[str, typer.Argument(help="A link to a post on X, Bluesky or Mastodon, or a post's id.")],
    stream: Annotated[
        str | None, typer.Option(help="By default, the post's own stream, if it has one.")
    ] = None,
    cap: Annotated[int, typer.Option(help="On X, fetch at most this many replies.")] = 200,
) -> None:
    """Fetch the whole conversation around a post."""
    from chtrumor_core.desk.live.fetching import fetch_conversation, locate
    from chtrumor_core.desk.posts.conversation import stream_showing

    store = workspace()
    address = locate(store, post)
    if not stream and (holder := stream_showing(store, address.id)):
        stream = holder.name
    with terminal_progress() as progress:
        report = fetch_conversation(store, address, stream, cap, progress)
    if report.notes:
        warn(f"The thread may be incomplete. {' '.join(report.notes)}")
    typer.echo(report.summary())


@app.command()
def ids(
    path: Annotated[Path, typer.Argument(help="A file of tweet ids, or of links to tweets.")],
    stream: Annotated[str | None, typer.Option(help="By default, named after the file.")] = None,
    cap: Annotated[int, typer.Option(min=1, help="Ask X for at most this many.")] = 500,
) -> None:
    """Fetch from X the posts that a file lists by id. Those already stored cost nothing."""
    from chtrumor_core.desk.live.fetching import fetch_ids
    from chtrumor_core.desk.posts.importing import stream_name_for
    from chtrumor_core.readers import IdsOnlyError, read_posts

    try:
        next(read_posts([path]), None)
    except IdsOnlyError as error:
        listed = error.ids
    else:
        raise InputError(f"{path} is not a list of ids alone. If it holds the texts, use `chtrumor import`.")
    with terminal_progress() as progress:
        report = fetch_ids(workspace(), listed, stream or stream_name_for(path), cap, progress)
    for remark in report.notes:
        warn(remark)
    typer.echo(report.summary())


@app.command()
def recheck(
    stream: Annotated[str | None, typer.Option(help="By default, the whole workspace.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Don't ask first.")] = False,
) -> None:
    """Blank the stored posts that have been deleted or hidden. Their labels stay."""
    from chtrumor_core.desk.live import rechecking
    from chtrumor_core.desk.posts.streams import find_stream

    store = workspace()
    plan = rechecking.plan_recheck(store, None if stream is None else find_stream(store, stream).id)
    note(plan.summary())
    if not plan.ids:
        return
    if not yes:
        if not sys.stdin.isatty():
            raise InputError("Posts that are gone will lose their text. Add --yes to go ahead.")
        typer.confirm("Posts that are gone will lose their text. Go ahead?", abort=True, err=True)
    with terminal_progress() as progress:
        report = rechecking.recheck(store, plan, progress)
    typer.echo(report.summary())
    if report.notes:
        raise InputError(" ".join(report.notes))
