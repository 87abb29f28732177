"""`chtrumor streams`."""

from typing import Annotated

import typer

from chtrumor_core.cli.inputs import workspace
from chtrumor_core.cli.output import note, warn
from chtrumor_core.cli.tables import print_table
from chtrumor_core.errors import InputError
from chtrumor_core.phrasing import counted

app = typer.Typer(help="List, rename or delete the workspace's streams.")

NameArgument = Annotated[str, typer.Argument(help="As `chtrumor streams` lists it.")]


@app.callback(invoke_without_command=True)
def list_by_default(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        list_streams()


@app.command("list")
def list_streams() -> None:
    """List the streams, newest first."""
    from chtrumor_core.desk.posts import streams

    store = workspace()
    rows = [
        (f"{streams.post_count(store, stream.id):,}", f"{stream.created_at:%Y-%m-%d}", stream.name)
        for stream in streams.all_streams(store)
    ]
    if not rows:
        note("There are no streams yet. Add posts with `chtrumor import`.")
        return
    print_table(("posts", "created", "name"), rows)


@app.command()
def rename(name: NameArgument, new_name: str) -> None:
    """Give a stream another name."""
    from chtrumor_core.desk.posts import streams

    store = workspace()
    stream = streams.find_stream(store, name)
    typer.echo(f"Renamed {stream.name!r} to {streams.rename_stream(store, stream, new_name).name!r}.")


@app.command()
def delete(
    name: NameArgument,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask first.")] = False,
    keep_labels: Annotated[
        bool, typer.Option("--keep-labels", help="Move labelled posts to a stream that models learn from.")
    ] = False,
) -> None:
    """Delete a stream, its gold labels and the posts that are only in it. Annotated posts are kept."""
    from chtrumor_core.desk.posts import streams

    store = workspace()
    stream = streams.find_stream(store, name)
    effects = streams.deletion_effects(store, stream.id)
    if effects.annotations and not keep_labels:
        warn(
            f"People have made {counted(effects.annotations, 'annotation')} in this stream. They stay in "
            "exports, and return if the posts are imported again. Add --keep-labels to let models learn them."
        )
    if effects.triaged_claims:
        warn(
            f"People have triaged {counted(effects.triaged_claims, 'claim')} found only in this stream. "
            "Each keeps its history and its first post, and returns if the posts are imported again."
        )
    if effects.cases:
        warn(f"Its posts in {counted(effects.cases, 'saved case')} stay, until you delete those too.")
    posts, labels = counted(effects.posts, "post"), counted(effects.gold_labels, "gold label")
    losses = f"{stream.name!r}, with {posts} and {labels}"
    if not (yes or _agrees(f"Delete {losses}?")):
        raise InputError("Nothing was deleted. To delete the stream, answer y or add --yes.")
    streams.delete_stream(store, stream, keep_labels=keep_labels)
    typer.echo(f"Deleted {losses}.")
    if keep_labels and effects.annotations:
        typer.echo(f"The threads that people labelled are in {streams.kept_labels_name(stream)!r}.")


def _agrees(question: str) -> bool:
    try:
        return typer.confirm(question, err=True)
    except typer.Abort:  # as in a script, where nobody can answer
        note("")
        return False
