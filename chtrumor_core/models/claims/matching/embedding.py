"""The vectors by which fact-checks are retrieved."""

from collections.abc import Sequence

import numpy as np

from chtrumor_core.models.claims.embedding import Embedder, MultilingualEmbedder
from chtrumor_core.models.claims.matching.texts import is_english
from chtrumor_core.progress import Progress, silent

ENGLISH, ANY_LANGUAGE = slice(None, Embedder.width), slice(Embedder.width, None)


class MatchingEmbedder:
    """The English encoder's vector, which is zero for other languages, and then the multilingual one's."""

    id = f"{Embedder.id}+{MultilingualEmbedder.id}"
    width = Embedder.width + MultilingualEmbedder.width

    def __init__(self, progress: Progress = silent) -> None:
        self._english, self._multilingual = Embedder(progress), MultilingualEmbedder(progress)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        vectors = np.zeros((len(texts), self.width), dtype=np.float32)
        english = [at for at, text in enumerate(texts) if is_english(text)]
        vectors[english, ENGLISH] = self._english.embed([texts[at] for at in english])
        vectors[:, ANY_LANGUAGE] = self._multilingual.embed(texts)
        return vectors
