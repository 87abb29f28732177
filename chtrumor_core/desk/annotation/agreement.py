"""How far a stream's annotators agree: with each other, with the file and with the model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, product

from chtrumor_core.desk.annotation.suggestions import ModelIds, guesses
from chtrumor_core.metrics.agreement import cohen_kappa, confusion_table, krippendorff_alpha
from chtrumor_core.metrics.intervals import Estimate
from chtrumor_core.records.labels import ANSWERS, OTHER_ANSWERS, Labels, Origin
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Store
from chtrumor_core.store.annotation import annotations
from chtrumor_core.store.annotation.items import candidates
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.posts.threads import source_ids


class RaterKind(StrEnum):
    PERSON = "person"
    FILE = "file"
    MODEL = "model"


@dataclass(frozen=True, slots=True)
class Rater:
    kind: RaterKind
    name: str = ""  # a person's


@dataclass(frozen=True, slots=True)
class Pair:
    first: Rater
    second: Rater
    classes: tuple[str, ...]
    confusion: tuple[tuple[int, ...], ...]  # a row for each of the first's answers

    @property
    def items(self) -> int:
        return sum(map(sum, self.confusion))

    @property
    def same(self) -> int:
        return sum(row[place] for place, row in enumerate(self.confusion))

    def kappa(self, *, interval: bool = True) -> Estimate | None:
        return cohen_kappa(self.confusion, interval=interval)


@dataclass(frozen=True, slots=True)
class Agreement:
    alpha: Estimate | None  # among people
    shared: int  # items that two or more people have answered
    unanimous: int
    answers: Mapping[str, Counter[str]]  # by person
    blind: int  # how many of those answers were given blind
    pairs: Sequence[Pair]  # those with items in common
    trained_on: int  # answered items left out of the model's pairs, since it learned from them


def measure_agreement(
    store: Store, stream: Stream, question: Question, models: ModelIds, *, blind_only: bool = False
) -> Agreement:
    """Compares each person's latest answers, or latest blind answers. Rulings are ignored."""
    with store.reading() as connection:
        said = annotations.on_question(connection, stream.id, question)
        if blind_only:
            said = [one for one in said if one.blind or not one.value or one.origin is Origin.FILE]
        labels = {post_id: label for post_id, label in Labels(said).on(question) if label.votes}
        asked = [
            one
            for one in candidates(
                connection, stream.id, question, models.ranker, source_ids(connection, labels)
            )
            if one.id in labels
        ]
        guessed = guesses(connection, asked, question, models)

    people: dict[Rater, dict[str, str]] = {}
    for post_id, label in labels.items():
        for name, vote in label.votes.items():
            people.setdefault(Rater(RaterKind.PERSON, name), {})[post_id] = vote
    people = dict(sorted(people.items(), key=lambda person: person[0].name.casefold()))
    others = {
        Rater(RaterKind.FILE): {
            post_id: label.from_file for post_id, label in labels.items() if label.from_file
        },
        Rater(RaterKind.MODEL): {
            post_id: guess.value for post_id, guess in guessed.items() if guess.value and not guess.trained_on
        },
    }
    everyone = people | others

    def pair(first: Rater, second: Rater) -> Pair:
        ours, theirs = everyone[first], everyone[second]
        both = [(vote, theirs[post_id]) for post_id, vote in ours.items() if post_id in theirs]
        # A file or a model can't say "can't tell", so against them such answers drop out.
        given = {vote for votes in both for vote in votes} if second in people else set()
        classes = (*ANSWERS[question], *(answer for answer in OTHER_ANSWERS if answer in given))
        return Pair(first, second, classes, confusion_table(both, classes))

    pairs = (pair(*two) for two in (*combinations(people, 2), *product(people, others)))
    shared = [list(label.votes.values()) for label in labels.values() if len(label.votes) > 1]
    latest = {(one.post_id, one.annotator): one for one in said if one.origin is Origin.PERSON}
    return Agreement(
        alpha=krippendorff_alpha(shared),
        shared=len(shared),
        unanimous=sum(len(set(votes)) == 1 for votes in shared),
        answers={person.name: Counter(votes.values()) for person, votes in people.items()},
        blind=sum(one.blind for one in latest.values() if one.value),
        pairs=[found for found in pairs if found.items],
        trained_on=sum(guess.trained_on for post_id, guess in guessed.items() if post_id in labels),
    )
