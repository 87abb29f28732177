"""Tries a thread recipe on events left out of training: its verdicts' calibration and track record."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from chtrumor_core.metrics.classification import macro_f1_statistic
from chtrumor_core.metrics.intervals import Estimate, bootstrap
from chtrumor_core.metrics.threads import VERDICT_ACCURACY, VERDICT_F1, Guess, guess_report, veracity_guesses
from chtrumor_core.models.catalog.track_record import Tally, tallies
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.threads.calibration import fit_temperature
from chtrumor_core.models.threads.events import answer_unseen, event_folds
from chtrumor_core.models.threads.network import ThreadOutput
from chtrumor_core.models.threads.readings import as_reading
from chtrumor_core.models.threads.settings import ThreadSettings
from chtrumor_core.progress import Progress, labelled
from chtrumor_core.recipes.seeds import Result
from chtrumor_core.recipes.thread_encoders import FinishedEncoder
from chtrumor_core.records.posts import Thread, Veracity
from chtrumor_core.records.predictions import ThreadReading

_FOLDS = 5


@dataclass(frozen=True, slots=True)
class UnseenEvents:
    folds: int
    temperature: float
    threads: list[Thread]
    readings: list[ThreadReading]  # calibrated, each by a model that never met the thread's event
    source_alone: list[Guess]  # by the same recipe, trained and asked without replies

    def tallies(self) -> list[Tally]:
        return tallies("events new to it", self.threads, self.readings)

    def results(self) -> list[Result]:
        found = guess_report(veracity_guesses(self.threads, self.readings), Veracity)
        alone = guess_report(self.source_alone, Veracity)
        assert found and alone
        rows = (
            (VERDICT_F1, found.macro_f1),
            (f"{VERDICT_F1}, without replies", alone.macro_f1),
            (VERDICT_ACCURACY, found.accuracy),
        )
        common = {"data": "New events", "split": "left out", "count": found.labelled}
        return [{**common, "metric": metric, **asdict(value)} for metric, value in rows]

    def gain(self) -> Estimate | None:
        """Estimates how much macro-F1 is gained by reading the replies."""
        whole, alone = (
            macro_f1_statistic(
                [one.gold for one in guesses],
                [one.predicted for one in guesses],
                list(Veracity),
                [one.thread_id for one in guesses],
            )
            for guesses in (veracity_guesses(self.threads, self.readings), self.source_alone)
        )
        return bootstrap(lambda counts: (whole(counts) or 0) - (alone(counts) or 0), len(self.threads))

    def method(self) -> str:
        events = len({thread.source.topic for thread in self.threads})
        given = sum(reading.verdict is not None for reading in self.readings)
        return (
            f"“New events” pools {self.folds} more trainings of the global layers, each without some of the "
            f"{events} events, and read on those alone. A tuned encoder is taken as it stood before it saw "
            "those events, when it read stances less well. The verdict is calibrated on these "
            f"readings (temperature {self.temperature:g}), of which {given:,} in {len(self.readings):,} "
            f"gave a verdict. Reading the replies changes their macro-F1 by {self.gain()}."
        )


def try_unseen_events(
    schedule: Schedule, threads: Sequence[Thread], finished: FinishedEncoder, progress: Progress
) -> UnseenEvents | None:
    """Returns None if the threads name too few events, or if the model gives no verdict."""
    encoder, settings = finished.encoder, finished.encoder.settings
    new = [thread for thread in threads if thread.source.topic not in finished.known_events]
    folds = event_folds(new, _FOLDS) if settings.tasks != "stance" else []
    if not folds:
        return None

    def answered(
        shape: ThreadSettings, its: Sequence[Thread], name: str
    ) -> list[tuple[Thread, ThreadOutput]]:
        found = []
        for number, events in enumerate(folds, 1):
            step = labelled(progress, f"{name}, round {number} of {len(folds)}")
            found += answer_unseen(shape, schedule, its, events, encoder, step, finished.stance_output)
        return found

    answers = answered(settings, threads, "Leaving events out")
    sources = [Thread(thread.posts[:1]) for thread in threads]
    alone = answered(replace(settings, source_hidden=0), sources, "Without replies")
    tested = [thread for thread, _ in answers]
    logits = [output.veracity_logits for _, output in answers]
    temperature = fit_temperature(tested, logits, settings.highest_temperature)
    readings = [
        as_reading(settings, thread, replace(output, veracity_logits=output.veracity_logits / temperature))
        for thread, output in answers
    ]
    source_alone = veracity_guesses(tested, [as_reading(settings, *answer) for answer in alone])
    return UnseenEvents(len(folds), temperature, tested, readings, source_alone)
