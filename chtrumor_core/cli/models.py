"""`chtrumor models`."""

from typing import Annotated

import typer

from chtrumor_core.cli.output import warn
from chtrumor_core.cli.tables import print_table
from chtrumor_core.errors import ModelError
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model, model_names, name_in_use

app = typer.Typer(help="List the models, or choose the one in use.")


@app.callback(invoke_without_command=True)
def list_models(context: typer.Context) -> None:
    if context.invoked_subcommand:
        return
    rows = []
    for kind in ModelKind:
        for name in model_names(kind):
            try:
                model = find_model(kind, name)
            except ModelError as error:
                warn(str(error))
                continue
            rows.append(
                (kind, name, "yes" if name == name_in_use(kind) else "", model.id, model.encoder_names)
            )
    print_table(("kind", "name", "in use", "id", "encoder"), rows)


@app.command()
def use(kind: ModelKind, name: Annotated[str, typer.Argument(help="As `chtrumor models` lists it.")]) -> None:
    """Make a model the one that the dashboard and the commands use."""
    from chtrumor_core.desk.predictions.models import switch_model

    model = switch_model(kind, name, "The command line")
    typer.echo(f"The {kind} model in use is now {model.name}, on the encoder {model.encoder_names}.")
