"""Shares one thread between pages' questions, scoring and reading threads, the most urgent first."""

from chtrumor_core.jobs.probing import Prober
from chtrumor_core.jobs.reading import Reader
from chtrumor_core.jobs.scoring import Scorer
from chtrumor_core.store import Store
from chtrumor_core.store.probes import ProbeKind


class Predictor:
    def __init__(self, store: Store) -> None:
        self._scorer, self._reader = Scorer(store), Reader(store)
        self._prober = Prober(store, self._reader.model_in_use)

    def step(self) -> bool:
        """Does the most urgent piece of work. False when there is none."""
        scorer, reader = self._scorer, self._reader
        self._prober.tidy()
        if reader.attempt(self._serve_people) or reader.attempt(reader.read_ahead):
            return True
        scored = scorer.attempt(scorer.score)
        reader.follow_scoring(scored)
        return scored or reader.attempt(reader.read_next)

    def _serve_people(self) -> bool:
        """A study takes dozens of readings, and every opened thread asks for one, so it goes last."""
        return (
            self._prober.answer_next(ProbeKind.READING, ProbeKind.WITHOUT)
            or self._reader.read_wanted()
            or self._prober.answer_next(ProbeKind.STUDY)
        )


class ReadyPredictor(Predictor):
    """Loads the ranker while it has nothing to do, so that an upload doesn't wait for that."""

    def step(self) -> bool:
        if not (worked := super().step()):
            self._scorer.warm_up()
        return worked
