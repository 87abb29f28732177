"""Compares claims with the stored fact-checks, so that a page has only to read the result."""

import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from chtrumor_core.desk.background import Duty
from chtrumor_core.models.claims.matching.judging import matcher_id
from chtrumor_core.models.claims.matching.weights import WORTH_READING, bundled_weights
from chtrumor_core.records.posts import Post
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.claims.vectors import STORED_AS, packed, unpacked
from chtrumor_core.store.factchecks import archives, look_ups
from chtrumor_core.store.factchecks.look_ups import Answer, Found, Question
from chtrumor_core.store.predictions.predictions import claim_sentences
from chtrumor_core.worker.task import Task

if TYPE_CHECKING:
    from chtrumor_core.models.claims.matching.index import ArchiveIndex
    from chtrumor_core.models.claims.matching.matcher import Matcher

# About a second of work, so that an opened claim never waits long.
_CHECKS_PER_STEP = 128
_CLAIMS_PER_STEP = 128
_SECONDS_PER_STEP = 0.5
_MATCHES_KEPT = 5
# Looking for work reads every claim, so it may take only this share of the time.
_SHARE_FOR_LOOKING = 0.05


@dataclass(frozen=True)
class _Shelf:
    """The real fact-checks, or the invented ones, in memory."""

    edition: tuple[int, int]
    index: "ArchiveIndex"
    numbers: list[int]
    editions: np.ndarray  # rising


class Matching(Task):
    duty, failure = Duty.MATCHING, "Can't look for earlier fact-checks."

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._loaded: Matcher | None = None
        self._shelves: dict[bool, _Shelf] = {}
        self._unembedded = self._to_embed = self._to_look_up = 0
        self._lined_up: list[str] = []
        self._look_again_at = 0.0
        self._loading = threading.RLock()  # the thread that reads tips shares the matcher and the shelves

    def pending(self, connection: Connection) -> bool:
        is_wanted = not self.is_background(connection)
        if not self._unembedded and (is_wanted or not self._lined_up):
            self._find_work(is_urgent=is_wanted)
        return bool(is_wanted or self._unembedded or self._lined_up)

    def is_background(self, connection: Connection) -> bool:
        return not look_ups.wanted_posts(connection, 1)

    def run_batch(self) -> None:
        with self.store.reading() as connection:
            wanted = look_ups.wanted_posts(connection, 1)
        if self._unembedded:
            self._embed_checks()
        elif wanted:
            self._look_up(wanted)
            with self.store.writing() as connection:
                look_ups.stop_wanting(connection, wanted)
        elif self._lined_up:
            done = self._to_look_up - len(self._lined_up)
            self.reporter.progress("Comparing claims with fact-checks", done, self._to_look_up)
            self._lined_up[:_CLAIMS_PER_STEP] = self._look_up(self._lined_up[:_CLAIMS_PER_STEP])

    def matches_for(self, post: Post, sentence: str | None) -> dict[int, Found]:
        """Returns a tip's matches by the fact-checks' numbers, best first."""
        from chtrumor_core.models.claims.matching.texts import query_for

        with self.store.reading() as connection:
            has_checks = look_ups.edition(connection, post.invented)[0]
        if not has_checks or not (shelf := self._shelf(post.invented)):
            return {}
        matcher, query = self._matcher(), query_for(sentence or post.text)
        hits = matcher.match(
            shelf.index, query, matcher.embedder.embed([query])[0], bundled_weights(), _MATCHES_KEPT
        )
        return {shelf.numbers[hit.position]: Found(hit.score, hit.likely, hit.debunks) for hit in hits}

    def _find_work(self, *, is_urgent: bool) -> None:
        started = time.monotonic()
        if not is_urgent and started < self._look_again_at:
            return
        with self.store.reading() as connection:
            has_changed = archives.own_checks_have_changed(connection) or look_ups.holds_blanked(connection)
        if has_changed:
            with self.store.writing() as connection:
                look_ups.forget_blanked(connection)
                archives.mirror_own_checks(connection)
        with self.store.reading() as connection:
            self._unembedded = self._to_embed = look_ups.count_without_vectors(connection)
            if is_urgent or self._unembedded:
                return
            for invented in (True, False):
                if newest := look_ups.edition(connection, invented)[0]:
                    self._lined_up += look_ups.stale_posts(connection, invented, newest, matcher_id())
        self._to_look_up = len(self._lined_up)
        self._look_again_at = started + (time.monotonic() - started) / _SHARE_FOR_LOOKING

    def _matcher(self) -> "Matcher":
        with self._loading:
            if self._loaded is None:
                self.reporter.progress("Loading the matcher", 0, None)
                from chtrumor_core.models.claims.matching.matcher import Matcher

                matcher = Matcher(self.reporter.progress)
                with self.store.writing() as connection:
                    look_ups.drop_other_vectors(connection, matcher.embedder.id)
                self._loaded = matcher
            return self._loaded

    def _embed_checks(self) -> None:
        matcher = self._matcher()
        self.reporter.progress("Indexing fact-checks", self._to_embed - self._unembedded, self._to_embed)
        with self.store.reading() as connection:
            checks = look_ups.without_vectors(connection, _CHECKS_PER_STEP)
        vectors = [packed(vector) for vector in matcher.embed_checks(list(checks.values()))]
        with self.store.writing() as connection:
            look_ups.save_vectors(connection, matcher.embedder.id, checks, vectors)
        self._unembedded = max(0, self._unembedded - _CHECKS_PER_STEP)
        self._look_again_at = 0.0

    def _look_up(self, post_ids: Sequence[str]) -> list[str]:
        """Looks up at least the first post. Returns the ids of those for which no time was left."""
        waiting = list(post_ids)
        with self.store.reading() as connection:
            questions = {one.post.id: one for one in look_ups.questions(connection, post_ids, matcher_id())}
        shelves = {kind: self._shelf(kind) for kind in {one.post.invented for one in questions.values()}}
        answers: dict[int, list[Answer]] = defaultdict(list)  # by the edition that they saw
        deadline = time.monotonic() + _SECONDS_PER_STEP
        while waiting and (not answers or time.monotonic() < deadline):
            question = questions.get(waiting.pop(0))
            if question and (shelf := shelves[question.post.invented]):
                answers[shelf.edition[0]].append(self._answer(question, shelf))
        with self.store.writing() as connection:
            for edition, some in answers.items():
                look_ups.save_answers(connection, some, edition, matcher_id())
        return waiting

    def _shelf(self, invented: bool) -> _Shelf | None:
        from chtrumor_core.models.claims.matching.index import ArchiveIndex

        with self._loading:
            self._matcher()
            with self.store.reading() as connection:
                edition = look_ups.edition(connection, invented)
                if (shelf := self._shelves.get(invented)) and shelf.edition == edition:
                    return shelf
                stored = look_ups.embedded(connection, invented)
            if not stored:
                return None
            self._shelves.pop(invented, None)  # so that two are never in memory
            del shelf
            vectors = np.stack([np.frombuffer(one.vector, STORED_AS) for one in stored])
            index = ArchiveIndex([one.check for one in stored], vectors)
            numbers, editions = [one.number for one in stored], np.array([one.edition for one in stored])
            self._shelves[invented] = _Shelf(edition, index, numbers, editions)
            return self._shelves[invented]

    def _answer(self, question: Question, shelf: _Shelf) -> Answer:
        from chtrumor_core.models.claims.matching.texts import query_for

        post = question.post
        with self.store.reading() as connection:
            texts = [query_for(claim_sentences(connection, [post]).get(post.id, post.text), post.quoted_text)]
        if question.vector and _holds(question, texts[0], unpacked(question.vector), shelf):
            return Answer(question, question.vector, None)
        if question.statement:
            texts.append(query_for(question.statement))
        matcher = self._matcher()
        vectors = matcher.embedder.embed(texts)
        found = [
            matcher.match(shelf.index, text, vector, bundled_weights(), _MATCHES_KEPT)
            for text, vector in zip(texts, vectors, strict=True)
        ]
        # A fact-check that both texts found keeps the better match. Only the post's own words can debunk it.
        debunked = {hit.position for hit in found[0] if hit.debunks}
        hits = sorted((hit for some in found for hit in some), key=lambda hit: (hit.likely, hit.score))
        scores = {
            shelf.numbers[hit.position]: Found(hit.score, hit.likely, hit.position in debunked)
            for hit in hits
        }
        return Answer(question, packed(vectors[0]), scores)


def _holds(question: Question, query: str, vector: np.ndarray, shelf: _Shelf) -> bool:
    """Returns whether no newer fact-check is near enough to change the claim's matches."""
    if not question.seen or question.statement:
        return False
    start = int(np.searchsorted(shelf.editions, question.seen, side="right"))
    newer = shelf.index.compare(query, vector, start)
    return not (shelf.index.first_scores(newer, vector, bundled_weights()) >= WORTH_READING).any()
