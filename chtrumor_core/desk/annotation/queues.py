"""What an annotator is asked next."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from chtrumor_core.desk.annotation.items import Item, load_items
from chtrumor_core.desk.annotation.suggestions import Guess, ModelIds, guesses
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.records.labels import Label, Labels, Origin, PickedBy, RemarkKind
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.annotation import annotations, remarks
from chtrumor_core.store.annotation.items import Candidate, candidates, pool
from chtrumor_core.store.posts import threads
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.queue import queue as queue_store
from chtrumor_core.store.queue.sources import source_count

# These queues ask for a second look, so they include posts that the annotator answered in another queue.
SECOND_LOOKS = (PickedBy.MODEL_DISAGREES, PickedBy.ANNOTATORS_DISAGREE)
_POOL_STEP = 1000


@dataclass(frozen=True, slots=True, kw_only=True)
class Assignment:
    stream: Stream
    question: Question
    queue: PickedBy
    annotator: str
    blind: bool = False
    unlabelled: bool = False  # leaves out what anyone else, or a file, has labelled
    skipped: bool = False  # only what the annotator has skipped, which is otherwise left out


@dataclass(frozen=True, slots=True)
class Batch:
    items: Sequence[Item]
    guesses: Mapping[str, Guess]  # by post id; none when blind
    beyond: int  # still in the queue after these
    answered: int
    skipped: int
    waiting: int  # can't be placed in this queue until a model reaches them
    is_complete: bool = True  # if not, the stream is large, and there are more than `beyond` says


def next_batch(
    store: Store, assignment: Assignment, models: ModelIds, limit: int, held: Collection[str] = ()
) -> Batch:
    """Returns the next posts of the queue, except those that the caller already holds."""
    assignment = replace(assignment, annotator=tidy_name(assignment.annotator, "annotator"))
    stream_id, question = assignment.stream.id, assignment.question
    with store.reading() as connection:
        said = annotations.on_question(connection, stream_id, question)
        passed_over = _skipped(connection, assignment)
        among = drawn = None
        if source_count(connection, stream_id) > queue_store.WHOLE_UP_TO:
            among = threads.source_ids(connection, {one.post_id for one in said} | passed_over)
            if not (assignment.skipped or assignment.queue in SECOND_LOOKS):
                drawn = _pool(connection, assignment, models, len(among))
                among |= drawn
        asked = candidates(connection, stream_id, question, models.ranker, among)
        guessed = guesses(connection, asked, question, models)
        labels = Labels(said)
        own = {
            one.post_id: one
            for one in said
            if one.origin is Origin.PERSON and one.annotator == assignment.annotator
        }
        answered = {
            post_id
            for post_id, one in own.items()
            if one.value and (assignment.queue not in SECOND_LOOKS or one.picked_by is assignment.queue)
        }
        unanswered = [one for one in asked if one.id not in answered]
        queue = _in_order(assignment, unanswered, guessed, labels)
        skipped = passed_over.intersection(queue)
        if drawn is not None:  # Posts outside the pool would bias the random queue, so they are only counted.
            pooled = {one.id for one in asked if one.thread_id in drawn}
            queue = [post_id for post_id in queue if post_id in pooled]
        due = [
            post_id for post_id in queue if (post_id in skipped) == assignment.skipped and post_id not in held
        ]
        items = load_items(connection, due[:limit], question, stream_id)
        waiting = _waiting(connection, assignment, unanswered, guessed)
        # A pool holds only posts with a score.
        if drawn is not None and assignment.queue is not PickedBy.RANDOM:
            total, scored, _ = queue_store.scoring_state(connection, stream_id, models.ranker, 0)
            waiting = max(waiting, total - scored)
    if assignment.blind:
        items, guessed = [_only_own(item, assignment.annotator) for item in items], {}
    return Batch(
        items,
        {item.post.id: guessed[item.post.id] for item in items if item.post.id in guessed},
        beyond=len(due) - len(items),
        answered=len(asked) - len(unanswered),
        skipped=0 if assignment.skipped else len(skipped),
        waiting=waiting,
        is_complete=drawn is None,
    )


def _pool(connection: Connection, assignment: Assignment, models: ModelIds, seen: int) -> set[str]:
    """Returns the source posts of a large stream to choose from. There are always far more than `seen`."""
    # The size grows in steps, so that annotators who share the random order also share the pool.
    size = _POOL_STEP * (2 + seen // _POOL_STEP)
    return pool(connection, assignment.stream.id, assignment.question, models.ranker, assignment.queue, size)


def _in_order(
    assignment: Assignment, asked: Sequence[Candidate], guessed: Mapping[str, Guess], labels: Labels
) -> list[str]:
    """Returns the ids in the queue's order. Sorts are stable, so a thread's tied posts stay together."""

    def label(post_id: str) -> Label:
        return labels.of(post_id, assignment.question)

    if assignment.unlabelled and assignment.queue not in SECOND_LOOKS:
        asked = [one for one in asked if not (label(one.id).by_people or label(one.id).from_file)]
    ids = [one.id for one in asked]
    match assignment.queue:
        case PickedBy.TOP:
            scores = {one.id: one.score for one in asked if one.score is not None}
            return sorted(scores, key=lambda post_id: -scores[post_id])
        case PickedBy.UNCERTAIN:
            return sorted(filter(guessed.__contains__, ids), key=lambda post_id: guessed[post_id].margin)
        case PickedBy.MODEL_DISAGREES:
            differing = (post_id for post_id in ids if _contradicts(guessed.get(post_id), label(post_id)))
            return sorted(differing, key=lambda post_id: -guessed[post_id].probability)
        case PickedBy.ANNOTATORS_DISAGREE:
            disputed = (post_id for post_id in ids if label(post_id).disputed)
            return sorted(disputed, key=lambda post_id: not label(post_id).tied)
        case PickedBy.RANDOM:
            # A shared order gives overlapping answers for measuring agreement. An order for each person
            # splits the work.
            seed = assignment.annotator if assignment.unlabelled else ""
            return sorted(ids, key=lambda post_id: hashlib.sha256(f"{seed}\n{post_id}".encode()).digest())
    raise ValueError(f"{assignment.queue} is not a queue")


def _contradicts(guess: Guess | None, label: Label) -> bool:
    return bool(guess and guess.value and label.value and not label.ruling and guess.value != label.value)


def _skipped(connection: Connection, assignment: Assignment) -> set[str]:
    latest = {
        one.post_id: one.kind
        for one in remarks.history(connection, assignment.stream.id, assignment.question)
        if one.annotator == assignment.annotator and one.kind in (RemarkKind.SKIP, RemarkKind.UNSKIP)
    }
    return {post_id for post_id, kind in latest.items() if kind is RemarkKind.SKIP}


def _waiting(
    connection: Connection, assignment: Assignment, asked: Sequence[Candidate], guessed: Mapping[str, Guess]
) -> int:
    if assignment.queue in (PickedBy.RANDOM, PickedBy.ANNOTATORS_DISAGREE):
        return 0
    if assignment.queue is PickedBy.TOP or assignment.question is Question.CHECK_WORTHY:
        return sum(one.score is None for one in asked)
    # The thread model never reads a post without replies, nor the replies past its limit.
    unread = set(threads.ids_with_replies(connection, assignment.stream.id)) - guessed.keys()
    return sum(one.thread_id in unread for one in asked)


def _only_own(item: Item, annotator: str) -> Item:
    return replace(
        item,
        label=Label({name: vote for name, vote in item.label.votes.items() if name == annotator}),
        comments=[comment for comment in item.comments if comment.annotator == annotator],
        flagged_by=[name for name in item.flagged_by if name == annotator],
    )
