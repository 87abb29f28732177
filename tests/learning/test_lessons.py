from collections import Counter
from dataclasses import replace

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.datasets import storage
from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.claims import claims
from chtrumor_core.desk.posts.importing import import_dataset
from chtrumor_core.desk.posts.streams import delete_stream
from chtrumor_core.desk.predictions.lessons import gather_lessons
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.models.learning.lessons import deal_folds
from chtrumor_core.progress import silent
from chtrumor_core.records.labels import PickedBy
from chtrumor_core.records.posts import DELETED_TEXT, Question, Stance, Veracity
from chtrumor_core.worker.lessons import grouped_lessons
from tests.workspaces import add, post, tweet_id

WORTHY = Question.CHECK_WORTHY


def labels_in(lessons):
    return {one.thread.id: one.thread.source.check_worthy for one in lessons.all}


def test_only_current_labels_of_real_posts_are_lessons(store):
    posts = [post(number, check_worthy=True) for number in range(7)]
    posts[1], posts[2] = replace(posts[1], invented=True), replace(posts[2], text=DELETED_TEXT)
    add(store, "one", [*posts, post(7)])
    for number, answer, name in [
        (1, "yes", "ana"),
        (2, "yes", "ana"),
        (3, "no", "ana"),  # corrects the file
        (4, "no", "ana"),
        (4, "yes", "ben"),  # a tie
        (5, "off_topic", "ana"),
        (6, "no", "ana"),
        (6, None, "ana"),  # taken back
    ]:
        annotate(store, tweet_id(number), WORTHY, answer, name, picked_by=PickedBy.UNCERTAIN)

    lessons = gather_lessons(store, ModelKind.RANKER)
    assert labels_in(lessons) == {tweet_id(0): True, tweet_id(3): False, tweet_id(6): True}
    assert (lessons.labels, lessons.by_people, lessons.picked_by_model) == (3, 1, 1)
    assert labels_in(gather_lessons(store, ModelKind.RANKER, people_only=True)) == {tweet_id(3): False}


def test_repeats_share_a_claim_and_are_all_left_out_if_the_old_model_saw_one(store):
    texts = ["The clinic closed on Monday", "the clinic CLOSED on Monday!", "It shut its doors", "Tea is hot"]
    add(store, "one", [post(number, text=text, check_worthy=True) for number, text in enumerate(texts)])
    claims.merge(store, [claims.claim_of(store, tweet_id(2))], claims.claim_of(store, tweet_id(0)), "ana")

    lessons = gather_lessons(store, ModelKind.RANKER)
    assert [one.claim == lessons.all[0].claim for one in lessons.all] == [True, True, True, False]
    assert lessons.new_to(SeenPosts.of([post(2)])) == [3]


def test_a_thread_is_a_lesson_whole_but_for_its_blanked_replies(store):
    replies = [post(1, 0), post(2, 0, text=DELETED_TEXT, stance=Stance.DENY), post(3, 1)]
    invented = [post(6, invented=True), post(7, 6, invented=True, stance=Stance.DENY)]
    add(store, "one", [post(0), *replies, post(4, veracity=Veracity.TRUE), *invented])
    annotate(store, tweet_id(3), Question.STANCE, "query", "ana")

    (lesson,) = gather_lessons(store, ModelKind.THREAD).all
    stances = {one.id: one.stance for one in lesson.thread.posts}
    assert stances == {tweet_id(0): None, tweet_id(1): None, tweet_id(3): Stance.QUERY}


@given(st.lists(st.integers(0, 40), min_size=1))
def test_folds_keep_claims_whole_and_share_out_each_label(numbers):
    folds = deal_folds(list(map(str, numbers)), [number % 3 == 0 for number in numbers], 5)
    placed = set(zip(numbers, folds, strict=True))
    assert len(placed) == len(set(numbers))
    worthy = Counter(fold for number, fold in placed if number % 3 == 0)
    assert max(worthy[fold] for fold in range(5)) - min(worthy[fold] for fold in range(5)) <= 1


@pytest.mark.parametrize("keep_labels", [False, True])
def test_a_deleted_streams_labels_teach_only_if_they_were_kept(store, keep_labels):
    stream = add(store, "one", [post(0), post(1, 0), post(2)])
    annotate(store, tweet_id(0), WORTHY, "yes", "ana")
    annotate(store, tweet_id(1), Question.STANCE, "deny", "ana")
    delete_stream(store, stream, keep_labels=keep_labels)
    assert [gather_lessons(store, kind).labels for kind in ModelKind] == [keep_labels] * 2


def test_a_public_test_set_is_no_lesson_however_it_was_imported(store):
    splits = {split: [post(number, check_worthy=True)] for number, split in enumerate(("train", "dev"), 8)}
    storage.save(
        "checkthat2020", splits | {"test": [post(0, check_worthy=True), post(1, check_worthy=False)]}
    )
    import_dataset(store, "checkthat2020")
    add(store, "mine", [post(5, text="POST 1!", check_worthy=True), post(6, check_worthy=True)])
    assert labels_in(gather_lessons(store, ModelKind.RANKER)) == {tweet_id(6): True}


def test_rewordings_are_grouped_before_a_training(store, monkeypatch):
    class ByLastWord:
        id, width = "last-word", 16

        def embed(self, texts):
            return numpy.eye(self.width, dtype="float32")[[len(text.split()[-1]) for text in texts]]

    monkeypatch.setattr("chtrumor_core.worker.lessons.Embedder", lambda progress: ByLastWord())
    texts = [f"the clinic {verb} near the {'a' * n}" for n in range(2, 14) for verb in ("is", "stands")]
    add(store, "one", [post(n, text=text, check_worthy=n < 12) for n, text in enumerate(texts)])
    lessons = grouped_lessons(store, ModelKind.RANKER, False, silent)
    assert (lessons.ungrouped, len({one.claim for one in lessons.all})) == (0, 12)
