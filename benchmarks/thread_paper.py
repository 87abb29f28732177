"""Tables 2 to 4 of Yu et al. 2020: the authors' models, the default recipe, and the baselines.

python benchmarks/thread_paper.py semeval|pheme [ROW...]

Each seed's and each fold's guesses are kept in the workspace, so that a run resumes.
"""

import argparse
import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, replace
from functools import cache, partial
from statistics import fmean

import numpy as np

from chtrumor_core import datasets
from chtrumor_core.conversations import find_threads
from chtrumor_core.encoders.settings import SENTENCE_ENCODER, EncoderSettings
from chtrumor_core.metrics.threads import (
    Guess,
    compare_guesses,
    guess_report,
    stance_guesses,
    veracity_guesses,
)
from chtrumor_core.metrics.wording import figure, p_figure
from chtrumor_core.paths import home
from chtrumor_core.posts import Post, Stance, Thread, Veracity
from chtrumor_core.progress import silent
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes.thread_data import pooled, thread_corpora
from chtrumor_core.threads import baselines
from chtrumor_core.threads.events import outside
from chtrumor_core.threads.memory import FrozenEncoder
from chtrumor_core.threads.presets import PRESETS, ThreadPreset
from chtrumor_core.threads.readings import as_reading
from chtrumor_core.threads.training import train_thread_model

SEEDS = 3
DEFAULT = PRESETS["semeval2017"]
# The published macro-F1: SemEval stance, SemEval veracity, PHEME veracity.
PUBLISHED = {
    "hierarchical-stance": ("0.509", "", ""),
    "hierarchical-veracity": ("", "0.592", "0.372"),
    "truncated": ("", "", "0.354"),
    "mtl2": ("", "0.657", "0.375"),
    "paper": ("", "0.680", "0.396"),
    "no-post-attention": ("", "", "0.385"),
    "no-cross-task": ("", "", "0.390"),
}
BASELINES = ("majority", "keywords", "source-only", "default-no-replies")

Guesses = dict[str, list[Guess]]  # by task


def small(name: str) -> ThreadPreset:
    """The paper's m, n, k and loss, on an encoder and layers that a CPU can train sixty times."""
    encoder = EncoderSettings(SENTENCE_ENCODER)
    settings = replace(PRESETS[name].settings, encoder=encoder, post_slot="mean", width=96)
    return ThreadPreset(settings, DEFAULT.schedule)


@cache
def frozen_encoder(default: bool) -> FrozenEncoder:
    return FrozenEncoder((DEFAULT if default else small("paper")).settings)


def by_network(name: str, train: Sequence[Thread], test: Sequence[Thread], seed: int) -> Guesses:
    preset, frozen = small(name) if name in PUBLISHED else DEFAULT, frozen_encoder(name not in PUBLISHED)
    settings, schedule = preset.settings, replace(preset.schedule, seed=seed)
    if settings.tasks == "veracity":  # as many verdicts as the two-task models are taught
        share = sum(bool(one.source.stance) for one in train) / sum(
            bool(one.source.veracity) for one in train
        )
        schedule = replace(schedule, epochs=max(1, round(schedule.epochs * share)))
    if name == "default-no-replies":
        train, test = ([Thread(thread.posts[:1]) for thread in part] for part in (train, test))
    network = train_thread_model(settings, schedule, train, frozen=frozen)
    readings = [as_reading(settings, one, network.answer(frozen.read(settings, one))) for one in test]
    stances = [] if name == "default-no-replies" else stance_guesses(test, readings)
    return {"stance": stances, "veracity": veracity_guesses(test, readings)}


def source_states(source: Post) -> np.ndarray:
    return frozen_encoder(True).read(DEFAULT.settings, Thread((source,))).tokens.float().mean(0).cpu().numpy()


def guessed(name: str, train: Sequence[Thread], test: Sequence[Thread], seed: int) -> Guesses:
    if name == "majority":
        stances = baselines.majority_stance(train, test)
        return {"stance": stances, "veracity": baselines.majority_veracity(train, test)}
    if name == "keywords":
        return {"stance": baselines.keyword_stance(test), "veracity": baselines.keyword_veracity(test)}
    if name == "source-only":
        return {"stance": [], "veracity": baselines.source_only_veracity(train, test, source_states)}
    return by_network(name, train, test, seed)


def kept(name: str, run: str, guess: Callable[[], Guesses]) -> Guesses:
    recipe = hashlib.sha256(repr(small(name) if name in PUBLISHED else DEFAULT).encode()).hexdigest()[:8]
    file = home() / "paper" / "threads" / f"{name}-{recipe}-{run}.json"
    if not file.is_file():
        rows = {task: [astuple(one) for one in found] for task, found in guess().items()}
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".draft").write_text(json.dumps(rows))
        file.with_suffix(".draft").replace(file)
    return {task: [Guess(*row) for row in rows] for task, rows in json.loads(file.read_text()).items()}


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*cells: str) -> None:
    row(*cells)
    row(*["---"] * len(cells))


def mean_f1(runs: Sequence[Sequence[Guess]], classes: type[Stance | Veracity]) -> str:
    """The mean over the seeds, with the mean of their intervals."""
    found = [report.macro_f1 for run in runs if (report := guess_report(run, classes))]
    if not found:
        return ""
    value, low, high = (fmean(column) for column in zip(*map(astuple, found), strict=True))
    return f"{value:.3f} ({low:.2f} to {high:.2f})"


def semeval(names: Sequence[str]) -> None:
    corpora = thread_corpora(["semeval2017"], (), ReadReport(), silent)
    train, test = pooled(corpora, "train"), pooled(corpora, "test")
    header("Model", "Stance", "Paper", "Replies alone", "Deny F1", "Veracity", "Accuracy", "Paper")
    for name in names:
        published = PUBLISHED.get(name, ("", "", ""))
        if name in PUBLISHED and not any(published[:2]):
            continue
        seeds = range(1 if name in BASELINES[:3] else SEEDS)
        runs = [kept(name, f"seed-{seed}", partial(guessed, name, train, test, seed)) for seed in seeds]
        stances, verdicts = ([run[task] for run in runs if run[task]] for task in ("stance", "veracity"))
        reports = filter(None, (guess_report(run, Stance) for run in stances))
        deny = [report.classes[Stance.DENY].f1 or 0.0 for report in reports]
        row(
            name,
            mean_f1(stances, Stance),
            published[0],
            mean_f1([[guess for guess in run if guess.is_reply] for run in stances], Stance),
            figure(fmean(deny)) if deny else "",
            mean_f1(verdicts, Veracity),
            figure(fmean(guess.is_right for run in verdicts for guess in run)) if verdicts else "",
            published[1],
        )


def pheme_folds() -> Iterator[tuple[str, list[Thread], list[Thread]]]:
    """Stances come from SemEval's train and dev threads, less those of the event that is left out."""
    if not datasets.is_present("pheme"):
        datasets.download("pheme")
    # Some copies lack replies' authors and parents in the small events, which would tell those apart.
    rumours = [
        Thread((thread.source, *(replace(one, author=None, parent_id=thread.id) for one in thread.replies)))
        for thread in find_threads(datasets.load("pheme", "all"))
        if thread.source.veracity
    ]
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

    def pooled_guesses(name: str) -> list[Guess]:
        runs = (kept(name, event, partial(guessed, name, train, test, 0)) for event, train, test in folds)
        return [guess for run in runs for guess in run["veracity"]]

    header("Model", "Macro-F1", "Paper", "Accuracy", "McNemar against the default")
    for name in names:
        if name == "hierarchical-stance":
            continue
        guesses = pooled_guesses(name)
        test = compare_guesses(pooled_guesses("default"), guesses) if "default" in names else None
        row(
            name,
            mean_f1([guesses], Veracity),
            PUBLISHED.get(name, ("", "", ""))[2],
            figure(fmean(guess.is_right for guess in guesses)),
            p_figure(test.p_value) if test and name != "default" else "",
        )


if __name__ == "__main__":
    every = ["default", *BASELINES, *PUBLISHED]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", choices=["semeval", "pheme"])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(every)}; by default all")
    options = parser.parse_args()
    if unknown := set(options.rows) - set(every):
        parser.error(f"there is no row called {min(unknown)}")
    (semeval if options.data == "semeval" else pheme)(options.rows or every)
