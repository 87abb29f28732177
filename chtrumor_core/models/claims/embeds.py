"""What grouping needs of an embedder. Unlike embedding.py, this module imports no model's libraries."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np


class Embeds(Protocol):
    id: str
    width: int

    def embed(self, texts: Sequence[str]) -> np.ndarray: ...
