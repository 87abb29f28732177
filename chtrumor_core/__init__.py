"""chtrumor: rank posts by check-worthiness and read what their replies say.

The names in `__all__` are the public API (docs/commands.md).
Of the submodules, only `readers`, `writers` and `datasets` are public.
"""

import os

from chtrumor_core.api import (
    evaluate_ranker,
    evaluate_threads,
    group,
    match,
    rank,
    read_fact_checks,
    read_posts,
    read_threads,
)
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.records.fact_checks import FactCheck
from chtrumor_core.records.posts import Post, Stance, Veracity

# ONNX Runtime reports to its maker unless this is set before it loads; its own switch doesn't stop it.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = [
    "ChtrumorError",
    "FactCheck",
    "Post",
    "Stance",
    "Veracity",
    "evaluate_ranker",
    "evaluate_threads",
    "group",
    "match",
    "rank",
    "read_fact_checks",
    "read_posts",
    "read_threads",
]
