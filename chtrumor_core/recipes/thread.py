"""Trains, calibrates and evaluates a thread model."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from chtrumor_core.learning.schedule import Schedule
from chtrumor_core.learning.weights import trained_weights
from chtrumor_core.metrics.threads import STANCE_F1, VERDICT_ACCURACY, VERDICT_F1, ThreadReport, thread_report
from chtrumor_core.models.folder import ModelFolder, ModelKind, save_model
from chtrumor_core.models.seen import SeenPosts
from chtrumor_core.models.track_record import TRACK_RECORD, tallies
from chtrumor_core.posts import Thread
from chtrumor_core.progress import Progress
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes.corpus import Corpus
from chtrumor_core.recipes.request import TrainingRequest
from chtrumor_core.recipes.seeds import Recipe, Result, result
from chtrumor_core.recipes.thread_data import (
    COVID,
    has_seen_events,
    pooled,
    require_labels,
    thread_corpora,
    with_source_stance,
)
from chtrumor_core.recipes.unseen_events import UnseenEvents, try_unseen_events
from chtrumor_core.threads.departures import departures
from chtrumor_core.threads.memory import FrozenEncoder
from chtrumor_core.threads.model import ThreadModel
from chtrumor_core.threads.presets import PRESETS
from chtrumor_core.threads.settings import MAX_POSTS, ThreadSettings
from chtrumor_core.threads.training import calibrate, train_thread_model

_SEEN_EVENTS = (
    "SemEval-2017 and RumourEval 2019 share their news events with PHEME, so no verdict is measured on them. "
    "The default recipe was chosen by leaving out those events, which flatters “New events” a little."
)
_HELD_OUT_COVID = (
    "The COVID test threads are a random fifth of that set. They share its topics and its way of wording "
    "each kind of claim, so verdicts on your own threads will be nearer to those on new events."
)


def thread_recipe(request: TrainingRequest, report: ReadReport, progress: Progress) -> Recipe:
    preset = request.preset_from(PRESETS)
    settings = replace(preset.settings, encoder=request.encoder_for(preset.settings.encoder))
    corpora = thread_corpora(preset.datasets, request.data, report, progress)
    run = _Run(settings, request.schedule_for(preset.schedule), corpora)
    return Recipe(settings, run.schedule, corpora, STANCE_F1, run.train, run.evaluate, run.notes)


class _Run:
    """Its seeds share one frozen encoder, and one test on unseen events."""

    def __init__(self, settings: ThreadSettings, schedule: Schedule, corpora: list[Corpus]) -> None:
        self.settings, self.schedule, self.corpora = settings, schedule, corpora
        labelled, self.dev = pooled(corpora, "train"), pooled(corpora, "dev")
        self.training = list(map(with_source_stance, labelled))
        self._assumed = sum(new is not old for new, old in zip(self.training, labelled, strict=True))
        require_labels(self.training, settings.tasks)
        self._shared: tuple[FrozenEncoder, UnseenEvents | None] | None = None

    def shared(self, progress: Progress) -> tuple[FrozenEncoder | None, UnseenEvents | None]:
        """A tuned encoder has neither: it would cost a whole training for each fold."""
        settings = self.settings
        if settings.encoder.tuning != "frozen":
            return None, None
        if self._shared is None:
            frozen = FrozenEncoder(settings, progress)
            self._shared = frozen, try_unseen_events(settings, self.schedule, self.training, frozen, progress)
        return self._shared

    def train(self, schedule: Schedule, path: Path, progress: Progress) -> ModelFolder:
        frozen, unseen = self.shared(progress)
        network = train_thread_model(self.settings, schedule, self.training, progress, frozen)
        if unseen:
            network.veracity_temperature.fill_(unseen.temperature)
        elif self.settings.tasks != "stance":
            progress("Calibrating on dev data", 0, None)
            calibrate(network, [Thread(one.posts[:MAX_POSTS]) for one in self.dev])
        seen = SeenPosts.of(thread.source for thread in (*self.training, *self.dev))
        weights, fingerprint = trained_weights(network), network.encoder.fingerprint
        return save_model(path, ModelKind.THREAD, asdict(self.settings), fingerprint, weights, seen)

    def evaluate(self, folder: ModelFolder, split: str, progress: Progress) -> list[Result]:
        model = ThreadModel(folder, progress)
        results: list[Result] = []
        for corpus in self.corpora:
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
            "departures": departures(self.settings, self.schedule),
        }


def _results(corpus: Corpus, split: str, report: ThreadReport) -> Iterator[Result]:
    if found := report.stance:
        yield result(corpus, split, STANCE_F1, found.labelled, found.macro_f1)
    if found := report.reply_stance:
        yield result(corpus, split, f"{STANCE_F1}, replies alone", found.labelled, found.macro_f1)
    if found := report.likeliest_veracity:
        yield result(corpus, split, VERDICT_F1, found.labelled, found.macro_f1)
        yield result(corpus, split, VERDICT_ACCURACY, found.labelled, found.accuracy)
