"""Compares a text with every fact-check of an archive at once, by meaning and by words."""

import math
from collections.abc import Sequence

import bm25s
import numpy as np

from chtrumor_core.models.claims.matching.embedding import ANY_LANGUAGE, ENGLISH
from chtrumor_core.models.claims.matching.texts import document_for, stems
from chtrumor_core.models.claims.matching.weights import Features, Weights
from chtrumor_core.records.fact_checks import FactCheck


class ArchiveIndex:
    def __init__(self, checks: Sequence[FactCheck], vectors: np.ndarray) -> None:
        """`vectors`: (checks, width), from `MatchingEmbedder`."""
        self.checks = checks
        self.documents = [document_for(check) for check in checks]
        self._english, self._any = (vectors[:, part].astype(np.float32) for part in (ENGLISH, ANY_LANGUAGE))
        self._is_english = np.asarray(self._english.any(axis=1))
        self._bm25 = bm25s.BM25(method="lucene")
        # bm25s needs a word in each document. No text has this one.
        self._bm25.index([stems(document) or ["-"] for document in self.documents], show_progress=False)
        # BM25 grows with the archive. In units of the rarest word's weight, one threshold suits any size.
        self._rarest = math.log((len(checks) + 1) / 1.5)

    def both_english(self, vector: np.ndarray) -> np.ndarray:
        """For each fact-check, whether it and the text with this vector are in English."""
        return self._is_english & bool(vector[ENGLISH].any())

    def compare(self, query: str, vector: np.ndarray, start: int = 0) -> Features:
        """Returns the cosine and the BM25 score of the query with each fact-check from `start` on.

        The cosine is the English encoder's where both texts are in English, and else the multilingual one's.
        """
        english = self.both_english(vector)[start:]
        cosines = np.zeros(len(english), dtype=np.float32)
        if english.any():
            cosines = self._english[start:] @ vector[ENGLISH]
        if not english.all():
            cosines = np.where(english, cosines, self._any[start:] @ vector[ANY_LANGUAGE])
        words = self._bm25.get_tokens_ids(sorted(set(stems(query))))
        return {"cosine": cosines, "bm25": self._bm25.get_scores_from_ids(words)[start:] / self._rarest}

    def first_scores(self, features: Features, vector: np.ndarray, weights: Weights) -> np.ndarray:
        """Turns the features from `compare` into a score from 0 to 1 for each fact-check."""
        english = self.both_english(vector)[len(self.checks) - len(features["cosine"]) :]
        if english.all():
            return weights.first.chances(features)
        # A translation shares no words, so its cosine alone may carry it.
        others = np.maximum(weights.other_language.chances(features), weights.translated.chances(features))
        return np.where(english, weights.first.chances(features), others)
