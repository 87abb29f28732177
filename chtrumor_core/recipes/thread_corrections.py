"""A thread model that learns from a desk's stances and verdicts."""

from collections.abc import Sequence
from dataclasses import asdict

from chtrumor_core.metrics.classification import macro_f1_statistic
from chtrumor_core.metrics.intervals import bootstrap
from chtrumor_core.metrics.significance import paired_test
from chtrumor_core.metrics.threads import STANCE_F1, VERDICT_F1, reply_guesses, veracity_guesses
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.models.learning.lessons import Lessons, deal_folds
from chtrumor_core.models.threads.tuning import Tuner
from chtrumor_core.progress import Progress
from chtrumor_core.recipes.learned import Learned, Measure
from chtrumor_core.records.posts import Stance, Veracity
from chtrumor_core.records.predictions import ThreadReading

_FOLDS = 3


def learn_threads(old: ModelFolder, lessons: Lessons, compared: Sequence[int], progress: Progress) -> Learned:
    tuner = Tuner(old, [one.thread for one in lessons.all], progress)
    claims = [one.claim for one in lessons.all]
    folds = deal_folds(claims, [thread.source.veracity for thread in tuner.threads], _FOLDS)
    before = dict(zip(compared, tuner.read(compared), strict=True))
    after: dict[int, ThreadReading] = {}
    for fold in range(_FOLDS):
        if held_out := [place for place in compared if folds[place] == fold]:
            rest = [place for place, other in enumerate(folds) if other != fold]
            tuner.tune(rest, progress, f"Testing on held-out claims, round {fold + 1} of {_FOLDS}")
            after |= dict(zip(held_out, tuner.read(held_out), strict=True))
    tuner.tune(range(len(claims)), progress, "Learning from all the labels")

    measures = []
    for name, classes, guesses in (
        (f"{STANCE_F1}, replies alone", list(Stance), reply_guesses),
        (VERDICT_F1, list(Veracity), veracity_guesses),
    ):
        rows = [
            (old_guess.gold, old_guess.predicted, new_guess.predicted, claims[place])
            for place in compared
            for old_guess, new_guess in zip(
                guesses([tuner.threads[place]], [before[place]]),
                guesses([tuner.threads[place]], [after[place]]),
                strict=True,
            )
        ]
        if rows:
            measures.append(_measure(name, classes, rows))
    return Learned(tuner.weights(), asdict(tuner.schedule), measures)


def _measure(name: str, classes: Sequence[str], rows: Sequence[tuple[str, str, str, str]]) -> Measure:
    labels, before, after, claims = zip(*rows, strict=True)
    old, new = (macro_f1_statistic(labels, guesses, classes, claims) for guesses in (before, after))
    units = len(set(claims))
    old_f1, new_f1, difference = bootstrap(old, units), bootstrap(new, units), paired_test(old, new, units)
    assert old_f1 and new_f1 and difference
    return Measure(name, len(rows), old_f1, new_f1, difference.gain)
