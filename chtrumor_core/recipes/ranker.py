"""Trains and evaluates a ranker."""

import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

from chtrumor_core import datasets
from chtrumor_core.encoders.hardware import best_device
from chtrumor_core.errors import InputError
from chtrumor_core.learning.schedule import Schedule
from chtrumor_core.learning.weights import trained_weights
from chtrumor_core.models.folder import ModelFolder, ModelKind, save_model
from chtrumor_core.models.library import find_model
from chtrumor_core.models.seen import SeenPosts
from chtrumor_core.posts import Post
from chtrumor_core.progress import Progress
from chtrumor_core.ranker.distilling import Lessons, distil, lessons_from, student_settings
from chtrumor_core.ranker.fitting import StateCache
from chtrumor_core.ranker.model import Ranker
from chtrumor_core.ranker.network import RankerNetwork
from chtrumor_core.ranker.presets import PRESETS, RankerPreset
from chtrumor_core.ranker.settings import RankerSettings
from chtrumor_core.ranker.training import calibrate, train_ranker
from chtrumor_core.readers import ReadReport, read_posts
from chtrumor_core.recipes.corpus import Corpus, distinct, gather
from chtrumor_core.recipes.ranker_results import ranker_results
from chtrumor_core.recipes.request import TrainingRequest
from chtrumor_core.recipes.rumours import rumour_corpus
from chtrumor_core.recipes.seeds import Recipe, Result
from chtrumor_core.text.roots import ROOTS, read_roots, select_roots

_FEWEST_OF_EACH_LABEL = 3
MOST_UNLABELLED = 12_000

Teaching = Callable[[Schedule, Progress], RankerNetwork]


def ranker_recipe(
    request: TrainingRequest, report: ReadReport, progress: Progress, states: StateCache | None = None
) -> Recipe:
    preset = request.preset_from(PRESETS)
    if preset.on_gpu and best_device().type == "cuda":
        preset = preset.on_gpu
    if request.unlabelled and not preset.teacher:
        raise InputError("Only --preset fast learns from --unlabelled posts. Leave the option out.")
    roots = read_roots(request.roots or ROOTS) if request.roots or preset.select_roots else None
    states = {} if states is None else states
    corpora = gather(preset.settings.outputs, request.data, report, progress, threads=False)
    _check_labels(corpora)
    settings = settings_for(preset, request, corpora)
    dev = [post for corpus in corpora if not corpus.extra for post in corpus.dev]
    sets = {corpus.name: distinct(corpus, corpus.train) for corpus in corpora}

    if preset.added:
        corpora, sets[corpora[0].name] = _with_rumours(preset, request, corpora, progress)
    seen = SeenPosts.of(post for corpus in corpora for post in (*corpus.train, *corpus.dev))
    if roots:
        posts = sets[corpora[0].name]
        roots = select_roots(
            [post.text for post in posts], [bool(post.check_worthy) for post in posts], roots
        )
        settings = replace(settings, preprocessing=replace(settings.preprocessing, roots=roots))

    def from_labels(schedule: Schedule, progress: Progress) -> RankerNetwork:
        return train_ranker(settings, schedule, sets, progress, states)

    teach: Teaching = from_labels
    if preset.teacher:
        teacher = Ranker(find_model(ModelKind.RANKER, preset.teacher), progress)
        settings = student_settings(settings, teacher.settings)
        corpora = [*corpora, *_unlabelled(request.unlabelled, corpora, report)]
        seen = SeenPosts(seen.hashes | teacher.folder.seen_posts().hashes)
        teach = _from_teacher(settings, teacher, corpora, progress)

    def train(schedule: Schedule, path: Path, progress: Progress) -> ModelFolder:
        network = teach(schedule, progress)
        progress("Calibrating on dev data", 0, None)
        calibrate(network, dev, states)
        weights = trained_weights(network)
        return save_model(
            path, ModelKind.RANKER, asdict(settings), network.encoder.fingerprint, weights, seen
        )

    def evaluate(model: ModelFolder, split: str, progress: Progress) -> list[Result]:
        return ranker_results(Ranker(model, progress), corpora, split, progress)

    def notes(_: ModelFolder, progress: Progress) -> dict[str, Any]:
        # The preset's words may name its encoder.
        record: dict[str, Any] = (
            {"about": preset.about}
            if settings.encoder.name == preset.settings.encoder.name and not request.data
            else {}
        )
        if preset.compare:
            current = find_model(ModelKind.RANKER)
            record["beside"] = {"name": current.name, "results": evaluate(current, "dev", progress)}
        return record

    return Recipe(settings, request.schedule_for(preset.schedule), corpora, "MAP", train, evaluate, notes)


def settings_for(preset: RankerPreset, request: TrainingRequest, corpora: Sequence[Corpus]) -> RankerSettings:
    """The preset's, with an output for each of the sets at hand."""
    shares = dict(zip(preset.settings.outputs, preset.settings.blend, strict=True))
    blend = [shares.get(corpus.name, 1.0) for corpus in corpora]
    return replace(
        preset.settings,
        encoder=request.encoder_for(preset.settings.encoder),
        outputs=tuple(corpus.name for corpus in corpora),
        blend=tuple(share / sum(blend) for share in blend),
        gate=preset.settings.gate and blend[0] > 0 and sum(blend[1:]) > 0,
    )


def _check_labels(corpora: Sequence[Corpus]) -> None:
    for corpus in corpora:
        worthy = sum(bool(post.check_worthy) for post in corpus.train)
        others = len(corpus.train) - worthy
        if min(worthy, others) < _FEWEST_OF_EACH_LABEL:
            raise InputError(
                f"{corpus.title}: {worthy} check-worthy posts and {others} others to train on. "
                f"Give at least {_FEWEST_OF_EACH_LABEL} of each, labelled in a check_worthy column."
            )


def _with_rumours(
    preset: RankerPreset, request: TrainingRequest, corpora: Sequence[Corpus], progress: Progress
) -> tuple[list[Corpus], list[Post]]:
    """All the sets, and the posts that teach the first one's output."""
    first = replace(corpora[0], train=[]) if preset.only_added else corpora[0]
    known = [*_held_out(corpora), *first.train]
    added = []
    for name in preset.added:
        corpus = rumour_corpus(name, request.data, progress)
        added.append(replace(corpus, train=datasets.without(corpus.train, known)))
        known += corpus.train
    pooled = [post for corpus in (first, *added) for post in distinct(corpus, corpus.train)]
    return [first, *corpora[1:], *added], pooled


def _held_out(corpora: Sequence[Corpus]) -> list[Post]:
    return [post for corpus in corpora for post in (*corpus.dev, *corpus.test, *corpus.reserved)]


def _unlabelled(paths: Sequence[Path], corpora: Sequence[Corpus], report: ReadReport) -> list[Corpus]:
    if not paths:
        return []
    posts = {
        post.text: post for post in read_posts(paths, report=report) if not (post.invented or post.deleted)
    }
    drawn = random.Random(0).sample(list(posts.values()), min(len(posts), MOST_UNLABELLED))
    title = ", ".join(path.resolve().name for path in paths)
    return [Corpus("unlabelled", title, "No labels", datasets.without(drawn, _held_out(corpora)), [], [])]


def _from_teacher(
    settings: RankerSettings, teacher: Ranker, corpora: Sequence[Corpus], progress: Progress
) -> Teaching:
    @cache
    def lessons() -> Lessons:
        texts = dict.fromkeys(post.text for corpus in corpora for post in corpus.train)
        return lessons_from(teacher, list(texts), progress)

    return lambda schedule, progress: distil(settings, schedule, teacher, lessons(), progress)
