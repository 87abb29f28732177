"""A thread model's readings against gold labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from chtrumor_core.metrics.classification import ClassificationReport, classification_report
from chtrumor_core.metrics.significance import McNemar, mcnemar
from chtrumor_core.records.posts import Stance, Thread, Veracity
from chtrumor_core.records.predictions import Abstention, ThreadReading

STANCE_F1 = "Stance macro-F1"
VERDICT_F1 = "Verdict macro-F1"
VERDICT_ACCURACY = "Verdict accuracy"


@dataclass(frozen=True, slots=True)
class ThreadReport:
    threads: int
    stance: ClassificationReport | None
    reply_stance: ClassificationReport | None  # sources nearly always support, which flatters `stance`
    veracity: ClassificationReport | None  # over the threads that got a verdict
    without_verdict: int  # threads that have a veracity label but got no verdict
    trained_on: int  # threads that the model learned from, which flatter every figure
    # Over every labelled thread, as if the model never abstained. The papers measure this.
    likeliest_veracity: ClassificationReport | None = None


@dataclass(frozen=True, slots=True)
class Guess:
    post_id: str
    thread_id: str
    gold: str
    predicted: str

    @property
    def is_reply(self) -> bool:
        return self.post_id != self.thread_id

    @property
    def is_right(self) -> bool:
        return self.gold == self.predicted


@dataclass(frozen=True, slots=True)
class StanceByVeracity:
    """Figure 5 of Yu et al. (2020). Threads go by their likeliest veracity, also where the model abstains."""

    threads: Counter[Veracity]
    replies: Counter[tuple[Stance, Veracity]]
    trained_on: int


def stance_by_veracity(readings: Iterable[ThreadReading]) -> StanceByVeracity:
    read = [reading for reading in readings if reading.judged_replies]
    return StanceByVeracity(
        Counter(reading.likeliest_veracity for reading in read),
        Counter(
            (reply.likeliest_stance, one.likeliest_veracity) for one in read for reply in one.judged_replies
        ),
        sum(reading.trained_on for reading in read),
    )


def thread_report(threads: Sequence[Thread], readings: Sequence[ThreadReading]) -> ThreadReport:
    veracities = veracity_guesses(threads, readings)
    given = {reading.id for reading in readings if reading.verdict}
    verdicts = [guess for guess in veracities if guess.thread_id in given]
    return ThreadReport(
        threads=len(threads),
        stance=guess_report(stance_guesses(threads, readings), Stance),
        reply_stance=guess_report(reply_guesses(threads, readings), Stance),
        veracity=guess_report(verdicts, Veracity),
        without_verdict=len(veracities) - len(verdicts),
        trained_on=sum(reading.trained_on for reading in readings),
        likeliest_veracity=guess_report(veracities, Veracity),
    )


def stance_guesses(threads: Sequence[Thread], readings: Sequence[ThreadReading]) -> list[Guess]:
    guesses = []
    for thread, reading in zip(threads, readings, strict=True):
        predicted = {
            post.id: post.likeliest_stance for post in reading.posts if post.stance and not post.cant_judge
        }
        guesses += [
            Guess(post.id, thread.id, post.stance, predicted[post.id])
            for post in thread.posts
            if post.stance and post.id in predicted
        ]
    return guesses


def reply_guesses(threads: Sequence[Thread], readings: Sequence[ThreadReading]) -> list[Guess]:
    return [guess for guess in stance_guesses(threads, readings) if guess.is_reply]


def veracity_guesses(threads: Sequence[Thread], readings: Sequence[ThreadReading]) -> list[Guess]:
    """Takes each thread's likeliest veracity, even where the model abstains, if it can read the source."""
    return [
        Guess(thread.id, thread.id, thread.source.veracity, reading.likeliest_veracity)
        for thread, reading in zip(threads, readings, strict=True)
        if thread.source.veracity
        and reading.veracity
        and reading.abstention is not Abstention.UNKNOWN_LANGUAGE
    ]


def guess_report(guesses: Sequence[Guess], classes: Iterable[str]) -> ClassificationReport | None:
    return classification_report(
        [guess.gold for guess in guesses],
        [guess.predicted for guess in guesses],
        list(classes),
        [guess.thread_id for guess in guesses],
    )


def compare_guesses(first: Sequence[Guess], second: Sequence[Guess]) -> McNemar | None:
    """Compares two models on the posts that both answered. Returns None if there are none."""
    others = {guess.post_id: guess for guess in second}
    pairs = [(guess.is_right, others[guess.post_id].is_right) for guess in first if guess.post_id in others]
    return mcnemar(pairs) if pairs else None
