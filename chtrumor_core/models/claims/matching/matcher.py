"""Finds the fact-checks that a text repeats: a quick look at all of them, then a close reading of a few.

A score depends on its own pair alone, not on the runner-up, as many publishers may have checked one claim.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chtrumor_core.models.claims.matching.cross_encoder import CrossEncoder
from chtrumor_core.models.claims.matching.embedding import MatchingEmbedder
from chtrumor_core.models.claims.matching.index import ArchiveIndex
from chtrumor_core.models.claims.matching.judging import Hit, judge
from chtrumor_core.models.claims.matching.texts import document_for, is_in_an_unknown_language, share_repeated
from chtrumor_core.models.claims.matching.weights import WORTH_READING, Features, Logistic, Weights
from chtrumor_core.models.claims.verifier import Verifier
from chtrumor_core.models.claims.verifies import Verifies
from chtrumor_core.progress import Progress, silent
from chtrumor_core.records.fact_checks import FactCheck

CANDIDATES = 8
_COPIES_CONSIDERED = 50
_COPY_FROM = 0.6  # the share of a claim that a post must repeat, in a language that the models lack


@dataclass(frozen=True, slots=True)
class Shortlist:
    positions: np.ndarray  # best first
    first_scores: np.ndarray
    is_read: np.ndarray  # by the cross-encoder, which reads promising pairs in English
    read: Features  # of those

    def hits(self, final: Logistic) -> list[Hit]:
        """Best first."""
        scores = self.first_scores.copy()
        scores[self.is_read] = final.chances(self.read)
        return [Hit(int(self.positions[at]), float(scores[at])) for at in np.argsort(-scores, kind="stable")]


class Matcher:
    def __init__(self, progress: Progress = silent) -> None:
        self.embedder = MatchingEmbedder(progress)
        self.cross_encoder = CrossEncoder(progress)
        self.verifier: Verifies = Verifier(progress)

    def embed_checks(self, checks: Sequence[FactCheck]) -> np.ndarray:
        return self.embedder.embed([document_for(check) for check in checks])

    def match(
        self, index: ArchiveIndex, query: str, vector: np.ndarray, weights: Weights, top: int
    ) -> list[Hit]:
        """Returns the hits, best first. `query` is from `query_for`, and `vector` is its embedding."""
        if is_in_an_unknown_language(query):
            return _near_copies(index, query, vector, top)
        hits = self.retrieve(index, query, vector, weights, max(top, CANDIDATES))
        judged = judge(self.verifier, query, hits, index.checks, weights)
        return sorted(judged, key=lambda hit: -hit.score)[:top]

    def retrieve(
        self, index: ArchiveIndex, query: str, vector: np.ndarray, weights: Weights, size: int = CANDIDATES
    ) -> list[Hit]:
        """Returns the hits, best first, before the verifier has read them."""
        return self.shortlist(index, query, vector, weights, size).hits(weights.final)

    def shortlist(
        self, index: ArchiveIndex, query: str, vector: np.ndarray, weights: Weights, size: int = CANDIDATES
    ) -> Shortlist:
        features = index.compare(query, vector)
        scores = index.first_scores(features, vector, weights)
        size = min(size, len(scores))
        leading = np.flatnonzero(scores >= np.partition(scores, -size)[-size])
        best = leading[np.argsort(-scores[leading], kind="stable")[:size]]
        is_read = (scores[best] >= WORTH_READING) & index.both_english(vector)[best]
        pairs = [(query, index.documents[at]) for at in best[is_read]]
        # The model was trained on questions and passages. These texts are neither, so it reads both orders.
        forward, backward = self.cross_encoder.relevance([*pairs, *((b, a) for a, b in pairs)]).reshape(2, -1)
        read = {name: values[best[is_read]] for name, values in features.items()}
        return Shortlist(best, scores[best], is_read, read | {"post_first": forward, "check_first": backward})


def _near_copies(index: ArchiveIndex, query: str, vector: np.ndarray, top: int) -> list[Hit]:
    size = max(top, _COPIES_CONSIDERED)
    near = np.unique([np.argsort(-values)[:size] for values in index.compare(query, vector).values()])
    shares = {int(at): share_repeated(index.checks[at].claim, query) for at in near}
    hits = [Hit(at, share, likely=share >= _COPY_FROM) for at, share in shares.items()]
    return sorted(hits, key=lambda hit: -hit.score)[:top]
