"""Reads posts with one encoder and its CNN, a passage at a time."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from chtrumor_core.models.encoders.encoded import Encoded, TextEncoder
from chtrumor_core.models.learning.weights import Weights
from chtrumor_core.models.ranker.correction import Correction
from chtrumor_core.models.ranker.head import Activations, Head, sigmoid
from chtrumor_core.models.ranker.phrases import strongest_phrases
from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.models.text.ngrams import NGrams
from chtrumor_core.models.text.sentences import Span, passages, sentence_spans
from chtrumor_core.models.text.tracing import TracedText
from chtrumor_core.records.outputs import OUTPUTS
from chtrumor_core.records.predictions import Phrase, Sentence

_PASSAGES_AT_ONCE = 256  # bounds the memory that long posts take


@dataclass
class Passage:
    """The part of a post that the encoder reads at once, with each stage of its way through the ranker."""

    sentences: Sequence[Span]  # in the post
    prepared: TracedText
    encoded: Encoded
    activations: Activations
    first_token: int  # among the activations
    logits: np.ndarray  # (columns,)
    first_dimension: int  # of its encoder, among the dimensions that a correction weighs
    network_log_odds: float = 0.0
    log_odds: float = 0.0  # with the correction, if the ranker has one
    best_sentence: Span | None = None  # if it has several

    def token_edges(self) -> list[int]:
        """Each sentence's first token, and then [SEP]."""
        spans, offset = self.encoded.spans, self.sentences[0][0]

        def origin_end(span: Span) -> int:
            return self.prepared.origin(max(0, span[1] - 1), max(1, span[1]))[1]

        last = len(spans) - 1
        return [
            1,
            *(
                bisect_left(spans, start - offset + 1, 1, last, key=origin_end)
                for start, _ in self.sentences[1:]
            ),
            last,
        ]

    @cached_property
    def ngrams(self) -> NGrams:
        return NGrams.of(self.prepared.text)


class PassageReader:
    def __init__(
        self,
        settings: RankerSettings,
        encoder: TextEncoder,
        weights: Weights,
        correction: Correction | None,
        first_dimension: int,
    ) -> None:
        self.settings, self.head, self.first_dimension = settings, Head(settings, weights), first_dimension
        self._encoder, self._correction = encoder, correction
        self._columns = {one.name: at for one in OUTPUTS if (at := settings.column_of(one.name)) is not None}

    def chances(self, passage: Passage) -> tuple[float, dict[str, float]]:
        """The score, and the further outputs by name."""
        *chances, score = sigmoid(np.append(passage.logits, passage.log_odds)).tolist()
        return score, {name: chances[column] for name, column in self._columns.items()}

    def best_passages(self, texts: Sequence[str]) -> list[Passage]:
        """A post scores what its best passage scores, so a claim counts wherever it stands."""
        wanted = [(place, run) for place, text in enumerate(texts) for run in self._runs(text)]
        best: dict[int, Passage] = {}
        for start in range(0, len(wanted), _PASSAGES_AT_ONCE):
            some = wanted[start : start + _PASSAGES_AT_ONCE]
            for (place, _), passage in zip(
                some, self._read([(texts[at], run) for at, run in some]), strict=True
            ):
                if place not in best or passage.log_odds > best[place].log_odds:
                    best[place] = passage
        return list(best.values())

    def _runs(self, text: str) -> list[Sequence[Span]]:
        sentences = sentence_spans(text) or [(0, 0)]
        size = self.settings.passage_characters
        return passages(sentences, size) if size else [sentences]

    def _read(self, runs: Sequence[tuple[str, Sequence[Span]]]) -> list[Passage]:
        prepared = [self.settings.preprocessing.trace(text[run[0][0] : run[-1][1]]) for text, run in runs]
        encoded = self._encoder.encode([one.text for one in prepared], self.settings.max_tokens)
        activations = self.head.activations([one.states for one in encoded])
        logits = self.head.logits(
            activations, activations.starts, np.array([len(one.states) for one in encoded])
        )
        read = [
            Passage(run, text, tokens, activations, first, row, self.first_dimension)
            for (_, run), text, tokens, first, row in zip(
                runs, prepared, encoded, activations.starts, logits, strict=True
            )
        ]
        for passage in read if self.settings.ngram_vote else ():
            passage.logits += self.head.by_ngram(passage.ngrams).sum(axis=0)
        for passage, log_odds in zip(read, self.head.log_odds(logits).tolist(), strict=True):
            passage.network_log_odds = passage.log_odds = log_odds
            if self._correction:
                passage.log_odds = self._correction.log_odds(
                    log_odds, passage.encoded.states, self.first_dimension, passage.ngrams
                )
        self._choose_sentences(read)
        return read

    def _choose_sentences(self, read: Sequence[Passage]) -> None:
        """The sentence that scores highest when the CNN pools over its tokens alone."""
        stretches = [
            (passage, sentence, first, end)
            for passage in read
            if len(passage.sentences) > 1
            for sentence, (first, end) in zip(passage.sentences, pairwise(passage.token_edges()), strict=True)
            if first < end
        ]
        if stretches:
            starts, lengths = np.array(
                [(one.first_token + first, end - first) for one, _, first, end in stretches]
            ).T
            merits = self.head.blended(self.head.logits(read[0].activations, starts, lengths))
            for place in np.argsort(merits, kind="stable"):
                stretches[place][0].best_sentence = stretches[place][1]

    def sentence(self, text: str, passage: Passage) -> Sentence | None:
        """Returns None if the post is empty, or if this ranker reads only its start."""
        start, end = passage.best_sentence or passage.sentences[0]
        is_cut = (
            not self.settings.passage_characters and len(passage.encoded.states) >= self.settings.max_tokens
        )
        return Sentence(text[start:end], start, end) if start < end and not is_cut else None

    def phrases(self, text: str, passage: Passage) -> tuple[Phrase, ...]:
        states, ngrams = passage.encoded.states, passage.ngrams
        weights = self.head.slope * self.head.shares(passage.logits[None])[0]
        by_token = self.head.by_token(passage.activations, passage.first_token, len(states))
        parts = np.concatenate([by_token, self.head.by_ngram(ngrams)]) @ weights
        if correction := self._correction:
            parts = correction.trust * parts + correction.parts(states, self.first_dimension, ngrams)
        start, end = passage.sentences[0][0], passage.sentences[-1][1]
        contributions = zip((*passage.encoded.spans, *ngrams.spans), parts.tolist(), strict=True)
        return tuple(
            Phrase(start + phrase.start, start + phrase.end, phrase.contribution)
            for phrase in strongest_phrases(text[start:end], passage.prepared, contributions)
        )
