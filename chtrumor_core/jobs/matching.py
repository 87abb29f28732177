"""Compares claims with the stored fact-checks, so that a page has only to read the result."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from chtrumor_core.claims.matching.weights import WORTH_READING, bundled_weights
from chtrumor_core.desk.background import Duty
from chtrumor_core.jobs.reporter import Reporter
from chtrumor_core.store import Store, archives, backlog, look_ups, work
from chtrumor_core.store.look_ups import Answer, Question

if TYPE_CHECKING:
    from chtrumor_core.claims.matching.index import ArchiveIndex
    from chtrumor_core.claims.matching.matcher import Matcher

# About a second of work, so that an opened claim never waits long.
_CHECKS_PER_STEP = 128
_CLAIMS_PER_STEP = 128
_SECONDS_PER_STEP = 0.5
_MATCHES_KEPT = 5
# Looking for work reads every claim, so it may take only this share of the time.
_SHARE_FOR_LOOKING = 0.05
_STORED = np.dtype("<f2")


@dataclass(frozen=True)
class _Shelf:
    """The real fact-checks, or the invented ones, in memory."""

    edition: tuple[int, int]
    index: "ArchiveIndex"
    numbers: list[int]
    editions: np.ndarray


class Matching:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._reporter = Reporter(store, Duty.MATCHING)
        self._loaded: Matcher | None = None
        self._shelves: dict[bool, _Shelf] = {}
        self._unembedded = self._to_embed = self._to_look_up = 0
        self._lined_up: list[str] = []
        self._look_again_at = 0.0

    def step(self) -> bool:
        """Does the most urgent piece of work. False when there is none."""
        return self._reporter.attempt(self._work, "Can't look for earlier fact-checks.")

    def _work(self) -> bool:
        with self._store.reading() as connection:
            wanted = look_ups.wanted_posts(connection, 1)
            # The ranking comes first, unless it has failed and is waiting for a person.
            is_scoring = backlog.has_flagged_posts(connection)
            if not wanted and is_scoring and not work.activity_of(connection, Duty.SCORING).error:
                return False
        if not self._unembedded and (wanted or not self._lined_up):
            self._find_work(is_urgent=bool(wanted))
        if self._unembedded:
            self._embed_checks()
        elif wanted:
            self._look_up(wanted)
            with self._store.writing() as connection:
                look_ups.stop_wanting(connection, wanted)
        elif self._lined_up:
            done = self._to_look_up - len(self._lined_up)
            self._reporter.progress("Comparing claims with fact-checks", done, self._to_look_up)
            self._lined_up[:_CLAIMS_PER_STEP] = self._look_up(self._lined_up[:_CLAIMS_PER_STEP])
        else:
            return False
        return True

    def _find_work(self, *, is_urgent: bool) -> None:
        started = time.monotonic()
        if not is_urgent and started < self._look_again_at:
            return
        with self._store.reading() as connection:
            has_changed = archives.own_checks_have_changed(connection) or look_ups.holds_blanked(connection)
        if has_changed:
            with self._store.writing() as connection:
                look_ups.forget_blanked(connection)
                archives.mirror_own_checks(connection)
        with self._store.reading() as connection:
            self._unembedded = self._to_embed = look_ups.count_without_vectors(connection)
            if is_urgent or self._unembedded:
                return
            for invented in (True, False):
                if newest := look_ups.edition(connection, invented)[0]:
                    self._lined_up += look_ups.stale_posts(connection, invented, newest, bundled_weights().id)
        self._to_look_up = len(self._lined_up)
        self._look_again_at = started + (time.monotonic() - started) / _SHARE_FOR_LOOKING

    def _matcher(self) -> "Matcher":
        if self._loaded is None:
            self._reporter.progress("Loading the matcher", 0, None)
            from chtrumor_core.claims.matching.matcher import Matcher

            matcher = Matcher(self._reporter.progress)
            with self._store.writing() as connection:
                look_ups.drop_other_vectors(connection, matcher.embedder.id)
            self._loaded = matcher
        return self._loaded

    def _embed_checks(self) -> None:
        matcher = self._matcher()
        self._reporter.progress("Indexing fact-checks", self._to_embed - self._unembedded, self._to_embed)
        with self._store.reading() as connection:
            checks = look_ups.without_vectors(connection, _CHECKS_PER_STEP)
        vectors = [_packed(vector) for vector in matcher.embed_checks(list(checks.values()))]
        with self._store.writing() as connection:
            look_ups.save_vectors(connection, matcher.embedder.id, checks, vectors)
        self._unembedded = max(0, self._unembedded - _CHECKS_PER_STEP)
        self._look_again_at = 0.0

    def _look_up(self, post_ids: Sequence[str]) -> list[str]:
        """Takes at least the first. Returns those for which no time was left."""
        weights, waiting = bundled_weights(), list(post_ids)
        with self._store.reading() as connection:
            questions = {one.post.id: one for one in look_ups.questions(connection, post_ids, weights.id)}
        shelves = {kind: self._shelf(kind) for kind in {one.post.invented for one in questions.values()}}
        answers: dict[int, list[Answer]] = defaultdict(list)  # by the edition that they saw
        deadline = time.monotonic() + _SECONDS_PER_STEP
        while waiting and (not answers or time.monotonic() < deadline):
            question = questions.get(waiting.pop(0))
            if question and (shelf := shelves[question.post.invented]):
                answers[shelf.edition[0]].append(self._answer(question, shelf))
        with self._store.writing() as connection:
            for edition, some in answers.items():
                look_ups.save_answers(connection, some, edition, weights.id, weights.threshold)
        return waiting

    def _shelf(self, invented: bool) -> _Shelf | None:
        from chtrumor_core.claims.matching.index import ArchiveIndex

        self._matcher()
        with self._store.reading() as connection:
            edition = look_ups.edition(connection, invented)
            if (shelf := self._shelves.get(invented)) and shelf.edition == edition:
                return shelf
            stored = look_ups.embedded(connection, invented)
        if not stored:
            return None
        vectors = np.stack([_unpacked(one.vector) for one in stored])
        index = ArchiveIndex([one.check for one in stored], vectors)
        numbers, editions = [one.number for one in stored], np.array([one.edition for one in stored])
        self._shelves[invented] = _Shelf(edition, index, numbers, editions)
        return self._shelves[invented]

    def _answer(self, question: Question, shelf: _Shelf) -> Answer:
        from chtrumor_core.claims.matching.texts import query_for

        texts = [query_for(question.post.text, question.post.quoted_text)]
        if question.vector and _holds(question, texts[0], _unpacked(question.vector), shelf):
            return Answer(question, question.vector, None)
        if question.statement:
            texts.append(query_for(question.statement))
        matcher = self._matcher()
        vectors = matcher.embedder.embed(texts)
        hits = [
            hit
            for text, vector in zip(texts, vectors, strict=True)
            for hit in matcher.match(shelf.index, text, vector, bundled_weights(), _MATCHES_KEPT)
        ]
        # A fact-check that both texts found keeps the higher score.
        scores = {shelf.numbers[hit.position]: hit.score for hit in sorted(hits, key=lambda hit: hit.score)}
        return Answer(question, _packed(vectors[0]), scores)


def _holds(question: Question, query: str, vector: np.ndarray, shelf: _Shelf) -> bool:
    """Whether its matches stand. Without this, each finished check would run the models on every claim."""
    if not question.seen or question.statement:
        return False
    first_scores = bundled_weights().first.chances(shelf.index.compare(query, vector))
    return not (first_scores[shelf.editions > question.seen] >= WORTH_READING).any()


def _packed(vector: np.ndarray) -> bytes:
    return vector.astype(_STORED).tobytes()


def _unpacked(stored: bytes) -> np.ndarray:
    return np.frombuffer(stored, _STORED).astype(np.float32)
