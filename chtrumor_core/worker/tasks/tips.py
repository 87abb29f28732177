"""Reads, scores, places and matches a tip at once, with the models and indexes of the other tasks."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.pictures.keeping import PictureKeeper
from chtrumor_core.errors import ChtrumorError, InputError
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.readers.pictures.opening import open_picture
from chtrumor_core.readers.pictures.shelf import read_picture, with_picture
from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import LONG_POST_CHARACTERS
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.factchecks import look_ups
from chtrumor_core.store.posts.posts import has_real_posts
from chtrumor_core.store.tips import tips
from chtrumor_core.worker.reporter import explain
from chtrumor_core.worker.task import Task
from chtrumor_core.worker.tasks.grouping import Grouper
from chtrumor_core.worker.tasks.matching import Matching
from chtrumor_core.worker.tasks.scoring import Scorer
from chtrumor_core.writers.predictions import score_record


class TipReader(Task):
    duty, failure = Duty.TIPS, "Tips can't be read."

    def __init__(self, store: Store, task_of: Callable[[Any], Any]) -> None:
        """`task_of` gives the worker's instance of a task's class."""
        super().__init__(store)
        self._task_of = task_of

    def pending(self, connection: Connection) -> bool:
        return tips.has_work(connection)

    def run_batch(self) -> None:
        with self.store.writing() as connection:
            tips.forget_old(connection)
            tip = tips.latest_waiting(connection)
        if tip:
            try:
                answer = self._answer(tip)
            except Exception as error:  # The page shows it, and the next tip gets its turn.
                answer = {"error": explain(error)}
            with self.store.writing() as connection:
                tips.save_answer(connection, tip.id, answer)

    def _answer(self, tip: tips.Waiting) -> dict[str, Any]:
        post, shown, unread = Post(id=tip.id, text=tip.text), None, 0
        if tip.picture:
            picture = open_picture("The picture", tip.picture)
            picture_id, (text, unread) = PictureKeeper(self.store).original_of(picture) or read_picture(
                picture
            )
            post, shown = with_picture(post, picture_id, text), (picture_id, text)
        if not post.text:
            raise InputError(
                "No text could be read in the picture. Only Latin script, Chinese and Japanese are read. "
                "Drop it again, and type what it says."
            )
        model = find_model(ModelKind.RANKER)
        (scored,) = self._task_of(Scorer).ranker_in(model).score([post])
        sentence = scored.sentence.text if scored.sentence and len(post.text) > LONG_POST_CHARACTERS else None
        with self.store.reading() as connection:
            # A workspace that holds only the sample compares tips with that. The page marks it as invented.
            as_post = replace(post, invented=not has_real_posts(connection))
            as_claim = replace(
                as_post, invented=as_post.invented and not look_ups.edition(connection, False)[0]
            )
        answer: dict[str, Any] = {
            "picture": shown,
            "unread_lines": unread,
            "score": score_record(scored, model.id),
        }
        # Stories and matches need models of their own, and the score is of use without them.
        try:
            answer["claim_id"] = self._task_of(Grouper).claim_in_story_of(as_post, sentence)
        except ChtrumorError as error:
            answer["story_error"] = explain(error)
        try:
            found = self._task_of(Matching).matches_for(as_claim, sentence)
            answer["matches"] = [{"number": number, **asdict(one)} for number, one in found.items()]
        except ChtrumorError as error:
            answer["matching_error"] = explain(error)
        return answer
