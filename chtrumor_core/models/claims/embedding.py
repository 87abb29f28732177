"""Sentence embeddings, as sentence-transformers computes them: the mean token state, of unit length."""

from collections.abc import Sequence

import numpy as np

from chtrumor_core.models.encoders.pool import shared_encoder
from chtrumor_core.models.encoders.settings import (
    MULTILINGUAL,
    SENTENCE_ENCODER,
    EncoderSettings,
    EncoderSpec,
)
from chtrumor_core.progress import Progress, silent

_TEXTS_AT_ONCE = 512  # bounds the memory that token states take


class Embedder:
    """For English."""

    spec = EncoderSpec(
        EncoderSettings(SENTENCE_ENCODER),
        fingerprint="c7d92dc93957a2f49fefe9a82618227130b2a01272148817",
        int8=False,
    )
    id = f"{SENTENCE_ENCODER}@{spec.fingerprint[:16]}"  # vectors can be compared only when they share it
    width = 384
    max_tokens = 256  # the model's own setting

    def __init__(self, progress: Progress = silent) -> None:
        self._encoder = shared_encoder(self.spec, progress)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, width) in float32. Each row has length 1, so a dot product is a cosine."""
        vectors = np.empty((len(texts), self.width), dtype=np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            encoded = self._encoder.encode(texts[start : start + _TEXTS_AT_ONCE], self.max_tokens)
            vectors[start : start + len(encoded)] = [one.states.mean(axis=0) for one in encoded]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class MultilingualEmbedder(Embedder):
    """A text and its translation get nearly the same vector, in about 50 languages."""

    spec = EncoderSpec(
        EncoderSettings(MULTILINGUAL), fingerprint="95574d5b6b9fb5d7276e68fe33b10299de7e74d1a95f3238"
    )
    id = f"{MULTILINGUAL}@{spec.fingerprint[:16]}"
    max_tokens = 128
