"""Trains, calibrates and evaluates a ranker."""

import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from chtrumor_core.errors import InputError
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.models.encoders.hardware import best_device
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.learning.weights import save_network
from chtrumor_core.models.ranker.examples import LabelSets
from chtrumor_core.models.ranker.finishing import finished, multilingual_ranker
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.models.ranker.presets import PRESETS, RankerPreset
from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.models.ranker.training import train_ranker
from chtrumor_core.models.text.roots import ROOTS, read_roots, select_roots
from chtrumor_core.progress import Progress
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes.corpus import OWN
from chtrumor_core.recipes.distilling import taught_by, unlabelled_corpus
from chtrumor_core.recipes.ranker_data import RankerData, ranker_data
from chtrumor_core.recipes.ranker_results import ranker_results
from chtrumor_core.recipes.request import TrainingRequest
from chtrumor_core.recipes.seeds import Recipe, Result


def ranker_recipe(request: TrainingRequest, report: ReadReport, progress: Progress) -> Recipe:
    preset = request.preset_from(PRESETS)
    if preset.on_gpu and best_device().type == "cuda":
        preset = preset.on_gpu
    if request.unlabelled and not preset.teacher:
        raise InputError("Only --preset fast learns from --unlabelled posts. Leave the option out.")
    roots = read_roots(request.roots or ROOTS) if request.roots or preset.select_roots else None
    is_own_encoder = request.encoder in (None, preset.settings.encoder.name)
    preset = replace(
        preset, settings=replace(preset.settings, encoder=request.encoder_for(preset.settings.encoder))
    )
    data = ranker_data(preset, request, report, progress)
    settings, corpora = settings_for(preset, data), data.corpora
    if roots:
        first = next(iter(data.sets.values()))
        roots = select_roots([one.post.text for one in first], [bool(one.target) for one in first], roots)
        settings = replace(settings, preprocessing=replace(settings.preprocessing, roots=roots))
    seen = SeenPosts.of(post for corpus in corpora for post in (*corpus.train, *corpus.dev))
    teacher = find_model(ModelKind.RANKER, preset.teacher) if preset.teacher else None
    if teacher:
        corpora = [*corpora, unlabelled_corpus(request.unlabelled, data, report)]
        seen = SeenPosts(seen.hashes | teacher.seen_posts().hashes)
    is_as_bundled = is_own_encoder and all(corpus.name != OWN for corpus in corpora)
    companion = multilingual_ranker() if preset.hands_on_other_languages and is_as_bundled else None

    @cache
    def label_sets() -> LabelSets:
        if teacher:
            return taught_by(Ranker(teacher, progress), settings, data, corpora[-1].train, progress)
        return data.sets

    def train(schedule: Schedule, path: Path, progress: Progress) -> ModelFolder:
        network = train_ranker(settings, schedule, label_sets(), progress, preset.weights)
        draft = path.with_name(f"{path.name}-uncalibrated")
        shutil.rmtree(draft, ignore_errors=True)
        return finished(
            save_network(draft, ModelKind.RANKER, network, seen), data.calibration, companion, path, progress
        )

    def evaluate(model: ModelFolder, split: str, progress: Progress) -> list[Result]:
        return ranker_results(
            Ranker(model, progress),
            [one for one in corpora if one.name not in preset.unreported],
            split,
            progress,
        )

    def notes(_: ModelFolder, progress: Progress) -> dict[str, Any]:
        # The preset's description may name its encoder and its data.
        record: dict[str, Any] = {"about": preset.about} if is_as_bundled else {}
        if companion:
            record["other_languages"] = companion.training
        if preset.compare:
            current = find_model(ModelKind.RANKER)
            record["beside"] = {"name": current.name, "results": evaluate(current, "dev", progress)}
        return record

    return Recipe(settings, request.schedule_for(preset.schedule), corpora, "MAP", train, evaluate, notes)


def settings_for(preset: RankerPreset, data: RankerData) -> RankerSettings:
    """The preset's settings, with an output for each of the label sets at hand."""
    shares = dict(zip(preset.settings.outputs, preset.settings.blend, strict=True))
    if preset.teacher:
        return preset.settings
    outputs = [name for name in {**shares, **data.sets} if data.sets.get(name)]
    blend = [shares.get(name, 1.0) for name in outputs]
    blend = blend if any(blend) else [float(":" not in name) for name in outputs]
    return replace(
        preset.settings, outputs=tuple(outputs), blend=tuple(share / sum(blend) for share in blend)
    )
