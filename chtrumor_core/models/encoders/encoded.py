"""What an encoder makes of a text, whichever runtime ran it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from chtrumor_core.models.encoders.chains import Chain, ChainLimits
from chtrumor_core.models.text.segments import HALF_A_CHARACTER

# One text, or two that are read together. A pair gets no segment ids, so it suits RoBERTa and DeBERTa.
Text = str | tuple[str, str]


def encodable(text: Text) -> Text:
    if isinstance(text, str):
        return HALF_A_CHARACTER.sub("", text)
    return HALF_A_CHARACTER.sub("", text[0]), HALF_A_CHARACTER.sub("", text[1])


@dataclass(frozen=True, slots=True)
class Encoded:
    states: np.ndarray  # (tokens, width)
    spans: Sequence[tuple[int, int]]  # each token's characters; empty for [CLS] and [SEP]


class TextEncoder(Protocol):
    def encode(self, texts: Sequence[Text], max_tokens: int) -> list[Encoded]: ...

    def encode_chains(self, chains: Sequence[Chain], limits: ChainLimits) -> list[np.ndarray]:
        """The states of each chain's last text, (tokens, width)."""
