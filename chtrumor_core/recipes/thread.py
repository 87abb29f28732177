"""Trains, calibrates and evaluates a thread model."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import torch

from chtrumor_core.metrics.threads import STANCE_F1, VERDICT_ACCURACY, VERDICT_F1, ThreadReport, thread_report
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.models.catalog.track_record import TRACK_RECORD, tallies
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.learning.weights import save_network
from chtrumor_core.models.threads.calibration import fit_temperature
from chtrumor_core.models.threads.departures import departures
from chtrumor_core.models.threads.model import ThreadModel
from chtrumor_core.models.threads.network import GlobalLayers
from chtrumor_core.models.threads.presets import PRESETS, LocalTuning
from chtrumor_core.models.threads.saving import save_thread_model
from chtrumor_core.models.threads.settings import MAX_POSTS, ThreadSettings
from chtrumor_core.models.threads.training import Encode, train_global_layers, train_thread_model
from chtrumor_core.progress import Progress
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes.corpus import OWN, Corpus
from chtrumor_core.recipes.request import TrainingRequest
from chtrumor_core.recipes.seeds import Recipe, Result, result
from chtrumor_core.recipes.thread_data import (
    COVID,
    PAIR_SETS,
    PHEME,
    has_seen_events,
    pooled,
    require_labels,
    thread_corpora,
    with_own_labels,
    with_source_stance,
)
from chtrumor_core.recipes.thread_encoders import FinishedEncoder, finished_encoders
from chtrumor_core.recipes.unseen_events import UnseenEvents, try_unseen_events
from chtrumor_core.records.posts import Thread

_UNREPORTED = ("qazvinian2011", "reddit-agreement")  # they only help in training
_SEEN_EVENTS = (
    "SemEval-2017 and RumourEval 2019 share their news events with PHEME, so no verdict is measured on them."
)
_HELD_OUT_COVID = (
    "The COVID test threads are a random fifth of that set. They share its topics and its way of wording "
    "each kind of claim, so verdicts on your own threads will be nearer to those on new events."
)


def thread_recipe(request: TrainingRequest, report: ReadReport, progress: Progress) -> Recipe:
    preset = request.preset_from(PRESETS)
    settings = replace(preset.settings, encoder=request.encoder_for(preset.settings.encoder))
    corpora = thread_corpora(preset.datasets, request.data, report, progress)
    if PHEME in preset.datasets and preset.tuning and any(corpus.name != OWN for corpus in corpora):
        corpora = with_own_labels(corpora)
    run = _Run(settings, request.schedule_for(preset.schedule), preset.tuning, corpora)
    return Recipe(
        (settings, preset.tuning), run.schedule, corpora, STANCE_F1, run.train, run.evaluate, run.notes
    )


class _Run:
    """One run of the recipe. Its seeds share an encoder that is finished before the global layers."""

    def __init__(
        self, settings: ThreadSettings, schedule: Schedule, tuning: LocalTuning | None, corpora: list[Corpus]
    ) -> None:
        self.settings, self.schedule, self.tuning, self.corpora = settings, schedule, tuning, corpora
        whole = [corpus for corpus in corpora if not tuning or corpus.name not in PAIR_SETS]
        labelled, self.dev = pooled(whole, "train"), pooled(whole, "dev")
        self.training = list(map(with_source_stance, labelled))
        self._assumed = sum(new is not old for new, old in zip(self.training, labelled, strict=True))
        require_labels(self.training, settings.tasks)
        self._shared: tuple[FinishedEncoder, UnseenEvents | None] | None = None

    def shared(self, progress: Progress) -> tuple[FinishedEncoder | None, UnseenEvents | None]:
        """Returns the finished encoder, and the trial on unseen events.

        Both are None for an encoder that is trained with the global layers, as each fold would cost hours.
        """
        if not self.tuning and self.settings.encoder.tuning != "frozen":
            return None, None
        if self._shared is None:
            finished, without_events = finished_encoders(self.settings, self.tuning, self.corpora, progress)
            unseen = None
            if without_events:
                unseen = try_unseen_events(self.schedule, self.training, without_events, progress)
            self._shared = finished, unseen
        return self._shared

    def train(self, schedule: Schedule, path: Path, progress: Progress) -> ModelFolder:
        finished, unseen = self.shared(progress)
        seen = SeenPosts.of(thread.source for thread in (*self.training, *self.dev))
        if finished is None:
            network = train_thread_model(self.settings, schedule, self.training, progress)
            self._calibrate(network, network.encode, progress)
            return save_network(path, ModelKind.THREAD, network, seen)
        encoder = finished.encoder
        layers = train_global_layers(
            encoder.settings, schedule, self.training, encoder, progress, finished.stance_output
        )
        if unseen:
            layers.veracity_temperature.fill_(unseen.temperature)
        else:
            self._calibrate(layers, encoder.read, progress)
        return save_thread_model(path, layers, encoder, seen)

    @torch.no_grad()
    def _calibrate(self, layers: GlobalLayers, encode: Encode, progress: Progress) -> None:
        progress("Calibrating on dev data", 0, None)
        dev = [Thread(one.posts[:MAX_POSTS]) for one in self.dev if one.source.veracity and one.replies]
        if self.settings.tasks != "stance":
            logits = [layers.answer(encode(thread)).veracity_logits for thread in dev]
            layers.veracity_temperature.mul_(fit_temperature(dev, logits, self.settings.highest_temperature))

    def evaluate(self, folder: ModelFolder, split: str, progress: Progress) -> list[Result]:
        model = ThreadModel(folder, progress)
        results: list[Result] = []
        for corpus in self.corpora:
            if corpus.name in _UNREPORTED and len(self.corpora) > 1:
                continue
            threads = pooled([corpus], split)
            report = thread_report(threads, model.answers(threads, progress))
            if has_seen_events(corpus, self.corpora):
                report = replace(report, likeliest_veracity=None)
            results += _results(corpus, split, report)
        return results

    def notes(self, folder: ModelFolder, progress: Progress) -> dict[str, Any]:
        _, unseen = self.shared(progress)
        record = unseen.tallies() if unseen else []
        remarks = [unseen.method()] if unseen else []
        if self._assumed:
            remarks.append(
                f"Training took {self._assumed:,} unlabelled source posts to support their rumour."
            )
        if any(has_seen_events(corpus, self.corpora) for corpus in self.corpora):
            remarks.append(_SEEN_EVENTS)
        covid = pooled([corpus for corpus in self.corpora if corpus.name == COVID], "test")
        if covid and self.settings.tasks != "stance":
            readings = ThreadModel(folder, progress).answers(covid, progress)
            record += tallies("COVID threads kept out of its training", covid, readings)
            remarks.append(_HELD_OUT_COVID)
        return {
            "results": [*folder.training["results"], *(unseen.results() if unseen else ())],
            TRACK_RECORD: [asdict(tally) for tally in record],
            "remarks": remarks,
            "departures": departures(folder.read_settings(ThreadSettings.from_record), self.schedule),
        }


def _results(corpus: Corpus, split: str, report: ThreadReport) -> Iterator[Result]:
    if found := report.stance:
        yield result(corpus, split, STANCE_F1, found.labelled, found.macro_f1)
    if found := report.reply_stance:
        yield result(corpus, split, f"{STANCE_F1}, replies alone", found.labelled, found.macro_f1)
    if found := report.likeliest_veracity:
        yield result(corpus, split, VERDICT_F1, found.labelled, found.macro_f1)
        yield result(corpus, split, VERDICT_ACCURACY, found.labelled, found.accuracy)
