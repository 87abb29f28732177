"""What runs on a node. Each process there loads a model once, and keeps it for its next task."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from chtrumor_core.errors import ModelError
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.models.catalog.library import find_model, model_names
from chtrumor_core.records.posts import Post, Thread
from chtrumor_core.records.predictions import ScoredPost, ThreadReading

if TYPE_CHECKING:
    from chtrumor_core.models.ranker.model import Ranker
    from chtrumor_core.models.threads.model import ThreadModel


class WantedModel(NamedTuple):
    """The model that the command was given."""

    kind: ModelKind
    id: str
    path: Path

    def find(self) -> ModelFolder:
        """Finds the model on this node, at the same path or among its models under any name."""
        # Ray hides no GPU from a task, and every core's process would load the model onto the first.
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
        places: list[Path | str] = [self.path, *model_names(self.kind)]
        for place in places:
            with suppress(ModelError):
                if (folder := find_model(self.kind, place)).id == self.id:
                    return folder
        raise ModelError(
            f"The model {self.path.name} ({self.id}) is not there. Copy its folder to {self.path} "
            "on every node, or into each node's own workspace."
        )


def score(model: WantedModel, posts: Sequence[Post], *, why: bool) -> list[ScoredPost]:
    return _ranker(model).score(posts, why=why)


def read(model: WantedModel, threads: Sequence[Thread]) -> list[ThreadReading]:
    return _thread_model(model).read_all(threads)


@cache
def _ranker(model: WantedModel) -> "Ranker":
    folder = model.find()
    from chtrumor_core.models.ranker.model import Ranker

    return Ranker(folder)


@cache
def _thread_model(model: WantedModel) -> "ThreadModel":
    folder = model.find()
    from chtrumor_core.models.threads.model import ThreadModel

    return ThreadModel(folder)
