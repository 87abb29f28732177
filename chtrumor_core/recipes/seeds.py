"""Runs a recipe once for each seed, resumably, and keeps the run that is best on dev data."""

import hashlib
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from chtrumor_core.errors import InputError
from chtrumor_core.metrics.intervals import Estimate
from chtrumor_core.models.catalog.folder import CARD, MANIFEST, ModelFolder
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.paths import home
from chtrumor_core.progress import Progress, labelled
from chtrumor_core.recipes.corpus import Corpus
from chtrumor_core.recipes.request import TrainingRequest

Result = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Recipe:
    settings: object
    schedule: Schedule
    corpora: Sequence[Corpus]
    deciding_metric: str
    train: Callable[[Schedule, Path, Progress], ModelFolder]
    evaluate: Callable[[ModelFolder, str, Progress], list[Result]]  # on the split of that name
    notes: Callable[[ModelFolder, Progress], dict[str, Any]] = lambda *_: {}  # more for the kept one's record


def result(corpus: Corpus, split: str, metric: str, count: int, estimate: Estimate) -> Result:
    return {"data": corpus.title, "split": split, "metric": metric, "count": count, **asdict(estimate)}


def run_recipe(recipe: Recipe, request: TrainingRequest, progress: Progress) -> ModelFolder:
    identity = hashlib.sha256(repr((recipe.settings, recipe.schedule, recipe.corpora)).encode()).hexdigest()
    unfinished = home() / "training" / identity[:16]
    runs = [
        _run_seed(recipe, seed, unfinished / f"seed-{seed}", _labelled(progress, seed, request.seeds))
        for seed in range(request.seeds)
    ]

    def on_dev(run: ModelFolder) -> float:
        rows = run.training["results"]
        return fmean(
            [r["value"] for r in rows if (r["split"], r["metric"]) == ("dev", recipe.deciding_metric)] or [0]
        )

    kept = max(runs, key=on_dev)
    results = [
        row | {"seeds": [run.training["results"][index]["value"] for run in runs]}
        for index, row in enumerate(kept.training["results"])
    ]
    data = [
        {"title": corpus.title, "credit": corpus.credit, "posts": len(corpus.train)}
        for corpus in recipe.corpora
        if corpus.train
    ]
    record = {"command": request.command(), "data": data, "results": results}
    kept = replace(kept, training=kept.training | record)
    training = kept.training | recipe.notes(kept, progress)
    if (request.destination / MANIFEST).exists():
        raise InputError(
            f"Another model was saved in {request.destination} during the training. "
            "Run it again with another --name or -o: the finished seeds are kept."
        )
    # A copy takes the record, so that the seed's own stays as it was if this is cut off.
    kept = ModelFolder.open(shutil.copytree(kept.path, unfinished / "kept", dirs_exist_ok=True))
    kept.with_training(training)
    # The manifest goes last, so that half a copy is never listed as a model.
    shutil.copytree(
        kept.path, request.destination, ignore=shutil.ignore_patterns(MANIFEST), dirs_exist_ok=True
    )
    shutil.copy(kept.path / MANIFEST, request.destination)
    shutil.rmtree(unfinished)
    return ModelFolder.open(request.destination)


def _run_seed(recipe: Recipe, seed: int, path: Path, progress: Progress) -> ModelFolder:
    if (path / CARD).is_file():  # written last
        return ModelFolder.open(path)
    shutil.rmtree(path, ignore_errors=True)
    schedule = replace(recipe.schedule, seed=seed)
    started = time.monotonic()
    model = recipe.train(schedule, path, progress)
    minutes = (time.monotonic() - started) / 60
    # The saved weights are scored, not those in memory, so the figures are what a user gets.
    results = recipe.evaluate(model, "dev", progress) + recipe.evaluate(model, "test", progress)
    return model.with_training(
        {"schedule": asdict(schedule), "minutes": round(minutes, 1), "results": results}
    )


def _labelled(progress: Progress, seed: int, seeds: int) -> Progress:
    return labelled(progress, f"Seed {seed + 1} of {seeds}") if seeds > 1 else progress
