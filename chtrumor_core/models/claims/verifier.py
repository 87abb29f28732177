"""Reads a post with a claim, and tells whether the post repeats it, debunks it, or is about something else.

docs/models/verifier.md has the method and its figures.
"""

import math
from collections.abc import Sequence

import numpy as np
import safetensors.numpy

from chtrumor_core.models.claims.verifies import Reading
from chtrumor_core.models.encoders.encoded import TextEncoder
from chtrumor_core.models.encoders.pool import shared_encoder
from chtrumor_core.models.encoders.settings import VERIFIER, EncoderSpec
from chtrumor_core.models.learning.weights import ENCODER, taken_from
from chtrumor_core.paths import ASSETS
from chtrumor_core.progress import Progress, silent

WEIGHTS_FILE = ASSETS / "verifier.safetensors"
MAX_TOKENS = 160  # of both texts together
_FINGERPRINT = "e80a6c8ac7e747698bc90eaffb1c27cf0ac0ed6bcd201882"
# In int8, DeBERTa's states err by about 0.2 of their spread. The published figures include that error.
_LARGEST_ERROR = 0.35
_erf = np.vectorize(math.erf)


class Verifier:
    """It is downloaded and loaded when it first has a pair to read."""

    def __init__(self, progress: Progress = silent) -> None:
        self._progress = progress
        weights = safetensors.numpy.load_file(WEIGHTS_FILE)
        changes = taken_from(weights, ENCODER)
        self._spec = EncoderSpec(VERIFIER, (), None, _FINGERPRINT, changes, largest_error=_LARGEST_ERROR)
        self._head = {name: values.astype(np.float32) for name, values in weights.items()}
        self._encoder: TextEncoder | None = None

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Reading]:
        if not pairs:
            return []
        self._encoder = self._encoder or shared_encoder(self._spec, self._progress)
        return [self._reading(one.states[0]) for one in self._encoder.encode(pairs, MAX_TOKENS)]

    def _reading(self, first_state: np.ndarray) -> Reading:
        hidden = self._head["dense.weight"] @ first_state + self._head["dense.bias"]
        hidden = hidden * (1 + _erf(hidden / math.sqrt(2))) / 2  # GELU
        repeats, other, debunks = self._head["classifier.weight"] @ hidden + self._head["classifier.bias"]
        return Reading(float(np.logaddexp(repeats, debunks) - other), bool(debunks > repeats))
