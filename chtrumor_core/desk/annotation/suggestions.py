"""What the models would answer to each question."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.records.labels import NO, YES
from chtrumor_core.records.posts import CHECK_WORTHY_FROM, Question
from chtrumor_core.store import Connection
from chtrumor_core.store.annotation.items import Candidate
from chtrumor_core.store.predictions import predictions


@dataclass(frozen=True, slots=True)
class ModelIds:
    ranker: str
    thread: str

    @classmethod
    def in_use(cls) -> Self:
        return cls(find_model(ModelKind.RANKER).id, find_model(ModelKind.THREAD).id)

    def answering(self, question: Question) -> str:
        return self.ranker if question is Question.CHECK_WORTHY else self.thread


@dataclass(frozen=True, slots=True)
class Guess:
    value: str | None  # None when the model abstains
    probability: float  # of its likeliest answer
    margin: float  # over the next likeliest
    trained_on: bool


def guesses(
    connection: Connection, asked: Sequence[Candidate], question: Question, models: ModelIds
) -> dict[str, Guess]:
    """Returns the model's answers by post id, for the posts that it has processed."""
    if question is Question.CHECK_WORTHY:
        return {
            one.id: _guess(
                None if one.cant_judge else YES if one.score >= CHECK_WORTHY_FROM else NO,
                {YES: one.score, NO: 1 - one.score},
                bool(one.trained_on),
            )
            for one in asked
            if one.score is not None
        }
    readings = predictions.readings_of(connection, models.thread, {one.thread_id for one in asked}).values()
    if question is Question.VERACITY:
        return {read.id: _guess(read.verdict, read.veracity, read.trained_on) for read in readings}
    return {
        post.id: _guess(post.likeliest_stance, post.stance, read.trained_on)
        for read in readings
        for post in read.posts
        if not post.cant_judge
    }


def _guess(value: str | None, probabilities: Mapping[Any, float], trained_on: bool) -> Guess:
    *_, second, first = sorted(probabilities.values())
    return Guess(value and str(value), first, first - second, trained_on)
