"""Tries a thread recipe on events left out of training: its verdicts' calibration and track record."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from chtrumor_core.learning.schedule import Schedule
from chtrumor_core.metrics.threads import VERDICT_ACCURACY, VERDICT_F1, thread_report
from chtrumor_core.models.track_record import Tally, tallies
from chtrumor_core.posts import Thread
from chtrumor_core.predictions import ThreadReading
from chtrumor_core.progress import Progress, labelled
from chtrumor_core.recipes.seeds import Result
from chtrumor_core.threads.calibration import fit_temperature
from chtrumor_core.threads.events import answer_unseen, event_folds
from chtrumor_core.threads.memory import FrozenEncoder
from chtrumor_core.threads.readings import as_reading
from chtrumor_core.threads.settings import ThreadSettings

_FOLDS = 5


@dataclass(frozen=True, slots=True)
class UnseenEvents:
    folds: int
    temperature: float
    threads: list[Thread]
    readings: list[ThreadReading]  # calibrated, each by a model that never met the thread's event

    def tallies(self) -> list[Tally]:
        return tallies("events new to it", self.threads, self.readings)

    def results(self) -> list[Result]:
        found = thread_report(self.threads, self.readings).likeliest_veracity
        assert found
        return [
            {
                "data": "New events",
                "split": "left out",
                "metric": metric,
                "count": found.labelled,
                **asdict(value),
            }
            for metric, value in ((VERDICT_F1, found.macro_f1), (VERDICT_ACCURACY, found.accuracy))
        ]

    def method(self) -> str:
        events = len({thread.source.topic for thread in self.threads})
        given = sum(reading.verdict is not None for reading in self.readings)
        return (
            f"“New events” pools {self.folds} more trainings of the recipe, each without some of the "
            f"{events} events, and read on those alone. The verdict's probabilities are calibrated on these "
            f"readings (temperature {self.temperature:g}), of which {given:,} in {len(self.readings):,} "
            "gave a verdict."
        )


def try_unseen_events(
    settings: ThreadSettings,
    schedule: Schedule,
    threads: Sequence[Thread],
    frozen: FrozenEncoder,
    progress: Progress,
) -> UnseenEvents | None:
    """None where the threads name too few events, or the model gives no verdict."""
    folds = event_folds(threads, _FOLDS) if settings.tasks != "stance" else []
    answers = []
    for number, events in enumerate(folds, 1):
        step = labelled(progress, f"Leaving events out, round {number} of {len(folds)}")
        answers += answer_unseen(settings, schedule, threads, events, frozen, step)
    answers = [(thread, output) for thread, output in answers if thread.source.veracity]
    if not answers:
        return None
    tested = [thread for thread, _ in answers]
    temperature = fit_temperature(tested, [output.veracity_logits for _, output in answers])
    readings = [
        as_reading(settings, thread, replace(output, veracity_logits=output.veracity_logits / temperature))
        for thread, output in answers
    ]
    return UnseenEvents(len(folds), temperature, tested, readings)
