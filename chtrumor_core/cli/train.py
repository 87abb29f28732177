"""`chtrumor train`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from chtrumor_core.cli.output import terminal_progress
from chtrumor_core.cli.reading import print_report
from chtrumor_core.cli.tables import print_results
from chtrumor_core.errors import InputError
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import place_for
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes.request import TrainingRequest


def train(
    kind: Annotated[ModelKind, typer.Argument(help="Which model to train.")],
    more_data: Annotated[
        list[Path] | None, typer.Argument(metavar="[PATH...]", help="More paths for --data.")
    ] = None,
    preset: Annotated[
        str,
        typer.Option(
            help="For a ranker also checkthat2020, fast, ct-bert-cnn, and qmul-1 to qmul-8. For threads also "
            "semeval2017, and the paper's: paper (Coupled), hierarchical-stance, hierarchical-veracity, "
            "mtl2, truncated, no-post-attention and no-cross-task."
        ),
    ] = "default",
    encoder: Annotated[
        str | None, typer.Option(help="A BERT-style encoder's hub name, or its folder.")
    ] = None,
    data: Annotated[
        list[Path] | None,
        typer.Option(help="Labelled files or copies of public sets, instead of the preset's downloads."),
    ] = None,
    unlabelled: Annotated[
        list[Path] | None,
        typer.Option(help="More posts for --preset fast to learn from. They need no labels."),
    ] = None,
    roots: Annotated[
        Path | None, typer.Option(help="A table of hashtags and accounts with the words for them.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="By default, the preset's.")] = None,
    seeds: Annotated[
        int, typer.Option(min=1, help="Train this many times and keep the best on dev data.")
    ] = 1,
    name: Annotated[str | None, typer.Option(help="Its name in the workspace.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Save it in this new folder instead.")
    ] = None,
) -> None:
    """Train a model, evaluate it and save it. The model in use doesn't change."""
    if kind is ModelKind.THREAD and (roots or unlabelled):
        raise InputError("--roots and --unlabelled are for rankers. Leave them out.")
    if output and name:
        raise InputError(
            "Give --name to save the model in the workspace, or -o to save it elsewhere, not both."
        )
    if output and output.exists() and (output.is_file() or any(output.iterdir())):
        raise InputError(f"{output} already exists. Give -o a new folder.")
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)  # fails now, not after an hour's training
    request = TrainingRequest(
        kind=kind,
        destination=output or place_for(kind, name or f"{kind}-{datetime.now(UTC):%Y%m%d-%H%M%S}"),
        preset=preset,
        encoder=encoder,
        data=(*(data or ()), *(more_data or ())),
        epochs=epochs,
        seeds=seeds,
        roots=roots,
        unlabelled=tuple(unlabelled or ()),
    )
    from chtrumor_core.recipes.ranker import ranker_recipe
    from chtrumor_core.recipes.seeds import run_recipe
    from chtrumor_core.recipes.thread import thread_recipe

    report = ReadReport()
    with terminal_progress() as progress:
        try:
            recipe = (ranker_recipe if kind is ModelKind.RANKER else thread_recipe)(request, report, progress)
        finally:
            print_report(report)  # skipped rows may be why there is too little to train on
        model = run_recipe(recipe, request, progress)
    print_results(model.training)
    use = f"`chtrumor models use {kind} {model.name}` switches to it"
    if output or model.settings.get("tasks", "both") != "both":
        use = f"Pass it as --model {model.path.resolve()}"  # a bare "fast" would be the bundled one
    typer.echo(f"Saved in {model.path}, on the encoder {model.encoder_names}. {use}.")
