"""Tables 2 to 4 of Yu et al. 2020: the authors' models on a small encoder, and the baselines.

python benchmarks/thread_paper.py semeval|pheme [ROW...]

Each seed's and each fold's guesses are kept in the workspace, so that a run resumes. After a change to the
code, delete `paper/threads` there.
"""

import argparse
import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple, replace
from functools import cache
from statistics import fmean

import numpy as np
import thread_baselines as baselines

from chtrumor_core import datasets
from chtrumor_core.metrics.threads import (
    Guess,
    compare_guesses,
    guess_report,
    stance_guesses,
    veracity_guesses,
)
from chtrumor_core.metrics.wording import figure, p_figure
from chtrumor_core.models.catalog.card import describe_encoder
from chtrumor_core.models.encoders.encoder import Encoder
from chtrumor_core.models.encoders.settings import ROBERTA, SENTENCE_ENCODER, EncoderSettings
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.text.segments import Preprocessing
from chtrumor_core.models.threads.events import outside
from chtrumor_core.models.threads.local_encoder import LocalEncoder
from chtrumor_core.models.threads.presets import PRESETS
from chtrumor_core.models.threads.readings import as_reading
from chtrumor_core.models.threads.settings import ThreadSettings
from chtrumor_core.models.threads.training import train_global_layers
from chtrumor_core.paths import home
from chtrumor_core.progress import silent
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes.thread_data import levelled, pooled, thread_corpora
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import Post, Stance, Thread, Veracity

SEEDS = 3
SCHEDULE = Schedule(epochs=6, batch_size=4, learning_rate=1e-3, encoder_learning_rate=0.0)
SOURCE_ONLY = ThreadSettings(
    EncoderSettings(ROBERTA, layers=6), 64, 1, preprocessing=Preprocessing(hashtag="keep", number="keep")
)
SMALL = EncoderSettings(SENTENCE_ENCODER)
# Macro-F1 and accuracy, as published.
SEMEVAL_STANCE = {"hierarchical-stance": "0.509, 0.763"}
SEMEVAL_VERACITY = {"hierarchical-veracity": "0.592, 0.607", "mtl2": "0.657, 0.643", "paper": "0.680, 0.678"}
PHEME = {
    "hierarchical-veracity": "0.372, 0.441",
    "truncated": "0.354, 0.409",
    "mtl2": "0.375, 0.454",
    "paper": "0.396, 0.466",
    "no-post-attention": "0.385, 0.430",
    "no-cross-task": "0.390, 0.456",
}
PUBLISHED = [*SEMEVAL_STANCE, *PHEME]
BASELINES = ("majority", "keywords", "source-only")

Guesses = dict[str, list[Guess]]  # by task
Runs = Sequence[Sequence[Guess]]  # by seed


def small(name: str) -> ThreadSettings:
    """The paper's m, n, k and loss, on an encoder and layers that a CPU can train sixty times."""
    return replace(PRESETS[name].settings, encoder=SMALL, post_slot="mean", width=96)


@cache
def frozen_encoder(settings: ThreadSettings) -> LocalEncoder:
    return LocalEncoder(settings, Encoder(settings.encoder, settings.added_tokens).spec())


def by_network(name: str, train: Sequence[Thread], test: Sequence[Thread], seed: int) -> Guesses:
    settings, schedule, frozen = small(name), replace(SCHEDULE, seed=seed), frozen_encoder(small("paper"))
    if settings.tasks == "veracity":  # as many verdicts as the two-task models are taught
        share = sum(bool(one.source.stance) for one in train) / sum(
            bool(one.source.veracity) for one in train
        )
        schedule = replace(schedule, epochs=max(1, round(schedule.epochs * share)))
    network = train_global_layers(settings, schedule, train, frozen)
    readings = [as_reading(settings, one, network.answer(frozen.read(one, settings))) for one in test]
    return {"stance": stance_guesses(test, readings), "veracity": veracity_guesses(test, readings)}


def source_states(source: Post) -> np.ndarray:
    return frozen_encoder(SOURCE_ONLY).read(Thread((source,))).tokens.float().mean(0).cpu().numpy()


def guessed(name: str, train: Sequence[Thread], test: Sequence[Thread], seed: int) -> Guesses:
    if name == "majority":
        stances = baselines.majority_stance(train, test)
        return {"stance": stances, "veracity": baselines.majority_veracity(train, test)}
    if name == "keywords":
        return {"stance": baselines.keyword_stance(test), "veracity": baselines.keyword_veracity(test)}
    if name == "source-only":
        return {"stance": [], "veracity": baselines.source_only_veracity(train, test, source_states)}
    return by_network(name, train, test, seed)


def kept(name: str, train: Sequence[Thread], test: Sequence[Thread], seed: int = 0) -> Guesses:
    run = small(name) if name in PUBLISHED else None, SCHEDULE, train, test, seed
    file = home() / "paper" / "threads" / f"{name}-{hashlib.sha256(repr(run).encode()).hexdigest()[:12]}.json"
    if not file.is_file():
        found = guessed(name, train, test, seed)
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(".draft")
        draft.write_text(json.dumps({task: list(map(astuple, guesses)) for task, guesses in found.items()}))
        draft.replace(file)
    return {task: [Guess(*row) for row in rows] for task, rows in json.loads(file.read_text()).items()}


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def mean_f1(runs: Runs, classes: type[Stance | Veracity]) -> str:
    """The mean over the seeds, with the mean of their intervals."""
    found = [report.macro_f1 for run in runs if (report := guess_report(run, classes))]
    if not found:
        return ""
    value, low, high = (fmean(column) for column in zip(*map(astuple, found), strict=True))
    return f"{value:.3f} ({low:.2f} to {high:.2f})"


def encoder_of(name: str) -> str:
    encoder = SMALL if name in PUBLISHED else SOURCE_ONLY.encoder
    return "" if name in ("majority", "keywords") else describe_encoder(asdict(encoder))


def table(runs: Mapping[str, Runs], classes: type[Stance | Veracity], published: Mapping[str, str]) -> None:
    """McNemar's test sets each row's first seed against the Coupled model's."""
    more = ["Replies alone", *(f"{stance} F1" for stance in Stance)] if classes is Stance else []
    header("Model", "Encoder", "Macro-F1", "Accuracy", "Published", "McNemar", *more)
    for name, seeds in runs.items():
        if not seeds[0]:
            continue
        test = compare_guesses(runs["paper"][0], seeds[0]) if "paper" in runs.keys() - {name} else None
        accuracy = figure(fmean(guess.is_right for seed in seeds for guess in seed))
        cells = [
            mean_f1(seeds, classes),
            accuracy,
            published.get(name, ""),
            p_figure(test.p_value) if test else "",
        ]
        if more:
            reports = [report for seed in seeds if (report := guess_report(seed, Stance))]
            cells.append(mean_f1([[guess for guess in seed if guess.is_reply] for seed in seeds], Stance))
            cells += [figure(fmean(report.classes[one].f1 or 0 for report in reports)) for one in Stance]
        row(name, encoder_of(name), *cells)


def semeval(names: Sequence[str]) -> None:
    corpora = thread_corpora(["semeval2017"], (), ReadReport(), silent)
    train, test = pooled(corpora, "train"), pooled(corpora, "test")
    runs = {
        name: [kept(name, train, test, seed) for seed in range(1 if name in BASELINES else SEEDS)]
        for name in names
        if name not in PUBLISHED or name in SEMEVAL_STANCE | SEMEVAL_VERACITY
    }
    for task, classes, published in (
        ("stance", Stance, SEMEVAL_STANCE),
        ("veracity", Veracity, SEMEVAL_VERACITY),
    ):
        table({name: [seed[task] for seed in seeds] for name, seeds in runs.items()}, classes, published)


def pheme_folds() -> Iterator[tuple[str, list[Thread], list[Thread]]]:
    """Stances come from SemEval's train and dev threads, less those of the event that is left out."""
    if not datasets.is_present("pheme"):
        datasets.download("pheme")
    rumours = [one for one in find_threads(levelled(datasets.load("pheme", "all"))) if one.source.veracity]
    corpora = thread_corpora(["semeval2017"], (), ReadReport(), silent)
    stances = [
        Thread((replace(thread.source, veracity=None), *thread.replies))
        for thread in (*pooled(corpora, "train"), *pooled(corpora, "dev"))
    ]
    for event in sorted({str(thread.source.topic) for thread in rumours}):
        test = [thread for thread in rumours if thread.source.topic == event]
        held_out = {thread.id for thread in test}
        yield event, [one for one in outside([*stances, *rumours], [event]) if one.id not in held_out], test


def pheme(names: Sequence[str]) -> None:
    folds = list(pheme_folds())
    runs = {
        name: [[guess for _, train, test in folds for guess in kept(name, train, test)["veracity"]]]
        for name in names
        if name not in SEMEVAL_STANCE
    }
    table(runs, Veracity, PHEME)


if __name__ == "__main__":
    every = [*BASELINES, *PUBLISHED]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", choices=["semeval", "pheme"])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(every)}; by default all")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(every):
        parser.error(f"there is no row called {min(unknown)}")
    (semeval if options.data == "semeval" else pheme)(options.rows or every)
