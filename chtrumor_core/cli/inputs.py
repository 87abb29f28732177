"""The arguments and inputs that commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from chtrumor_core.cli.output import note, warn
from chtrumor_core.cli.reading import print_report
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.readers import ReadOptions, ReadReport, read_posts
from chtrumor_core.records.conversations import is_reply
from chtrumor_core.records.phone_numbers import with_masked_senders
from chtrumor_core.records.posts import Post, Thread

if TYPE_CHECKING:
    from chtrumor_core.store import Store

PathsArgument = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Files, folders or archives, and any label files.")
]
ModelOption = Annotated[
    str | None, typer.Option("--model", help="A model's name or folder. By default, the one in use.")
]


def workspace() -> "Store":
    from chtrumor_core.store import Store  # slow to import

    return Store.open()


def posts_in(paths: Sequence[Path], options: ReadOptions) -> list[Post]:
    report = ReadReport()
    posts = list(with_masked_senders(read_posts(paths, options=options, report=report)))
    print_report(report)
    if any(post.invented for post in posts):
        note("These posts are invented, and their labels are model-labelled.")
    return posts


def warn_of_missing_sources(threads: Sequence[Thread]) -> None:
    if headless := sum(is_reply(one.source) for one in threads):
        warn(f"Threads whose source post is missing, so that a reply stands in for it: {headless:,}.")


def announced_model(kind: ModelKind, name_or_folder: str | None) -> ModelFolder:
    model = find_model(kind, name_or_folder)
    note(f"Model: {model.name} ({model.id}), on the encoder {model.encoder_names}")
    return model
