"""Spreads scoring and thread reading over a Ray cluster. Ray is imported only on connecting."""

from chtrumor_core.cluster.connecting import connected
from chtrumor_core.cluster.spreading import rank, read_threads

__all__ = ["connected", "rank", "read_threads"]
