"""Annotations, and the current label that follows from them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from chtrumor_core.records.posts import Post, Question, Stance, Veracity

YES, NO = "yes", "no"
ANSWERS: dict[Question, tuple[str, ...]] = {
    Question.CHECK_WORTHY: (YES, NO),
    Question.STANCE: tuple(stance.value for stance in Stance),
    Question.VERACITY: tuple(veracity.value for veracity in Veracity),
}
# People may also answer any question with these, which no metric scores and no model learns.
CANT_TELL, OFF_TOPIC = "cant_tell", "off_topic"
OTHER_ANSWERS = (CANT_TELL, OFF_TOPIC)


class Origin(StrEnum):
    PERSON = "person"
    FILE = "file"  # gold labels are one more annotator, named after their file
    RULING = "ruling"  # an editor's; the latest holds, whoever made it


class PickedBy(StrEnum):
    """How an item came before its annotator. Only RANDOM gives a fair sample of a stream."""

    QUEUE = "queue"
    THREAD = "thread"
    TOP = "top"
    UNCERTAIN = "uncertain"
    MODEL_DISAGREES = "model_disagrees"
    ANNOTATORS_DISAGREE = "annotators_disagree"
    RANDOM = "random"
    RULING = "ruling"


@dataclass(frozen=True, slots=True, kw_only=True)
class Annotation:
    post_id: str
    question: Question
    value: str | None  # None takes back this annotator's earlier answer, or the ruling
    annotator: str
    origin: Origin
    created_at: datetime
    suggestion: str | None = None  # what the model showed at the time
    model_id: str | None = None
    picked_by: PickedBy | None = None  # None for a file's
    blind: bool = False  # given with the suggestion and others' labels hidden


class RemarkKind(StrEnum):
    COMMENT = "comment"
    FLAG = "flag"  # asks an editor to look
    UNFLAG = "unflag"
    SKIP = "skip"
    UNSKIP = "unskip"


@dataclass(frozen=True, slots=True, kw_only=True)
class Remark:
    """What a person did with an item, other than answer."""

    post_id: str
    question: Question
    kind: RemarkKind
    comment: str | None = None
    annotator: str
    created_at: datetime


@dataclass(frozen=True, slots=True)
class Label:
    """All the answers to one question about one post."""

    votes: Mapping[str, str] = field(default_factory=dict)  # each annotator's latest answer
    from_file: str | None = None
    ruling: str | None = None

    @property
    def answer(self) -> str | None:
        """The ruling, else the annotators' majority, else the file's. A tie is unresolved."""
        if self.ruling or not self.votes:
            return self.ruling or self.from_file
        (leader, lead), *others = Counter(self.votes.values()).most_common(2)
        if others and others[0][1] == lead:
            return None
        # "Can't tell" doesn't override a file's label.
        return self.from_file if leader == CANT_TELL and self.from_file else leader

    @property
    def value(self) -> str | None:
        """The answer, if it is one of ANSWERS."""
        return _definite(self.answer)

    def given_by(self, annotator: str) -> str | None:
        """That person's answer, if it is one of ANSWERS."""
        return _definite(self.votes.get(annotator))

    @property
    def by_people(self) -> bool:
        return bool(self.votes or self.ruling)

    @property
    def tied(self) -> bool:
        return bool(self.votes) and self.answer is None

    @property
    def disputed(self) -> bool:
        """Whether annotators differ, and no editor has ruled."""
        return len(set(self.votes.values())) > 1 and not self.ruling


def _definite(answer: str | None) -> str | None:
    return None if answer in OTHER_ANSWERS else answer


class Labels:
    """The current labels of some posts."""

    def __init__(self, oldest_first: Iterable[Annotation]) -> None:
        self._labels: dict[tuple[str, Question], Label] = {}
        for annotation in oldest_first:
            label = self.of(annotation.post_id, annotation.question)
            if annotation.origin is Origin.FILE:
                label = replace(label, from_file=annotation.value)
            elif annotation.origin is Origin.RULING:
                label = replace(label, ruling=annotation.value)
            else:
                votes = {**label.votes, annotation.annotator: annotation.value}
                label = replace(label, votes={name: vote for name, vote in votes.items() if vote})
            self._labels[annotation.post_id, annotation.question] = label

    def on(self, question: Question) -> Iterator[tuple[str, Label]]:
        """Each post's id and label, in the order that they were first annotated."""
        return ((post_id, label) for (post_id, asked), label in self._labels.items() if asked is question)

    def of(self, post_id: str, question: Question) -> Label:
        return self._labels.get((post_id, question)) or Label()

    def applied(self, post: Post) -> Post:
        """Returns the post with its label fields filled in."""
        return replace(post, **{one.value: as_field(one, self.of(post.id, one).value) for one in Question})


def as_field(question: Question, answer: str | None) -> Any:
    """Converts an annotation's answer to the type of the post's field."""
    if not answer:
        return None
    kind = {Question.STANCE: Stance, Question.VERACITY: Veracity}.get(question)
    return kind(answer) if kind else answer == YES


def answers_in(post: Post) -> dict[Question, str]:
    """Returns the labels that a post carries, as annotations spell them."""
    known = {question: label for question in Question if (label := getattr(post, question)) is not None}
    return {question: {True: YES, False: NO}.get(label, str(label)) for question, label in known.items()}
