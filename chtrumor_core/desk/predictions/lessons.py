"""The workspace's current labels, as lessons for a model."""

from collections.abc import Collection, Sequence

from chtrumor_core.datasets import storage
from chtrumor_core.datasets.catalog import CATALOG
from chtrumor_core.datasets.overlap import without
from chtrumor_core.desk.predictions.yardsticks import PICKED_BY_A_MODEL
from chtrumor_core.desk.reads import reads
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.claims.grouping.wording import Wording
from chtrumor_core.models.learning.lessons import Lesson, Lessons
from chtrumor_core.records.labels import Labels, Origin, PickedBy
from chtrumor_core.records.posts import Post, Question, Thread
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.annotation import annotations
from chtrumor_core.store.claims import claims
from chtrumor_core.store.posts import streams, threads
from chtrumor_core.store.posts.posts import posts_by_id

_QUESTIONS = {
    ModelKind.RANKER: (Question.CHECK_WORTHY,),
    ModelKind.THREAD: (Question.STANCE, Question.VERACITY),
}
# On the Thread page, people mostly label what the model got wrong.
_STEERED = PICKED_BY_A_MODEL | {PickedBy.THREAD}


labels_version = reads(annotations.latest_number)


def gather_lessons(store: Store, kind: ModelKind, *, people_only: bool = False) -> Lessons:
    """Gathers the labels of all streams, except public test sets. `people_only` leaves out files' labels."""
    questions = _QUESTIONS[kind]
    with store.reading() as connection:
        history = [one for one, _ in annotations.history(connection, None) if one.question in questions]
        labels = Labels(history)
        if people_only:
            labels = Labels([one for one in history if one.origin is not Origin.FILE])
        ids = {post_id for question in questions for post_id, label in labels.on(question) if label.value}
        ids -= streams.in_no_stream(connection, ids)
        read = _alone if kind is ModelKind.RANKER else _in_conversations
        found = [Thread(tuple(map(labels.applied, posts))) for posts in read(connection, ids)]
        found = [thread for thread in found if kind is ModelKind.RANKER or thread.is_labelled]
        allowed = {post.id for post in without((thread.source for thread in found), _public_test_posts())}
        found = [thread for thread in found if thread.id in allowed]
        placed = claims.placements(connection, (thread.id for thread in found))

    # A claim is named by a wording, so that the folds don't depend on the order in which posts were grouped.
    names = {one.claim_id: one.wording for one in sorted(placed.values(), key=lambda one: one.wording)}
    name_of_wording = {one.wording: names[one.claim_id] for one in placed.values()}

    def claim(post: Post) -> str:
        wording = placed[post.id].wording if post.id in placed else Wording.of(post).key
        return name_of_wording.get(wording, wording)

    used = {
        (post.id, question)
        for thread in found
        for post in thread.posts
        for question in questions
        if getattr(post, question) is not None and (question is not Question.VERACITY or post.id == thread.id)
    }
    steered = {(one.post_id, one.question) for one in history if one.picked_by in _STEERED}
    return Lessons(
        kind,
        [Lesson(thread, claim(thread.source)) for thread in sorted(found, key=lambda thread: thread.id)],
        labels=len(used),
        by_people=sum(labels.of(*key).by_people for key in used),
        picked_by_model=sum(labels.of(*key).by_people for key in used & steered),
        ungrouped=len(found) - len(placed),
    )


def _public_test_posts() -> list[Post]:
    """Returns the test posts of the workspace's public sets, which must stay usable for measuring a model."""
    tested = (name for name in CATALOG if "test" in storage.stored_parts(name))
    return [post for name in tested for post in storage.read(name, "test")]


def _is_real(post: Post) -> bool:
    return not (post.invented or post.deleted)


def _alone(connection: Connection, ids: Collection[str]) -> list[Sequence[Post]]:
    return [[post] for post in posts_by_id(connection, ids).values() if _is_real(post)]


def _in_conversations(connection: Connection, ids: Collection[str]) -> list[Sequence[Post]]:
    """Returns the threads that have replies, because the thread model reads no others."""
    found = threads.threads_of(connection, threads.source_ids(connection, ids))
    real = (list(filter(_is_real, thread.posts)) for thread in found if _is_real(thread.source))
    return [posts for posts in real if len(posts) > 1]
