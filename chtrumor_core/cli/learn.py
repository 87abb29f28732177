"""`chtrumor learn`."""

from typing import Annotated

import typer

from chtrumor_core.cli.inputs import workspace
from chtrumor_core.cli.output import terminal_progress, warn
from chtrumor_core.cli.tables import print_results
from chtrumor_core.models.catalog.comparison import Comparison
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model, place_for


def learn(
    kind: Annotated[ModelKind, typer.Argument(help="Which model learns.")],
    model: Annotated[
        str | None, typer.Option(help="The model to start from. By default, the one in use.")
    ] = None,
    name: Annotated[str | None, typer.Option(help="The new model's name in the workspace.")] = None,
    people_only: Annotated[
        bool, typer.Option("--people-only", help="Leave out the labels that came with files.")
    ] = False,
) -> None:
    """Make a new model from the current one and the workspace's labels, and compare the two."""
    from chtrumor_core.desk.predictions.models import free_name
    from chtrumor_core.recipes.corrections import learn as learn_from
    from chtrumor_core.worker.lessons import grouped_lessons

    old, destination = find_model(kind, model), place_for(kind, name or free_name(kind, "learned"))
    with terminal_progress() as progress:
        lessons = grouped_lessons(workspace(), kind, people_only, progress)
        new = learn_from(old, lessons, destination, progress)
    comparison = Comparison.of(new.training)
    assert comparison
    for caution in comparison.cautions:
        warn(caution)
    print_results(new.training)
    typer.echo("\n".join(comparison.findings()))
    typer.echo(f"Saved, and not yet in use. `chtrumor models use {kind} {new.name}` switches to it.")
