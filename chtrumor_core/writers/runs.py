"""Scores as a CheckThat! run file."""

from collections.abc import Iterable
from typing import BinaryIO

from chtrumor_core.phrasing import one_line
from chtrumor_core.predictions import ScoredPost
from chtrumor_core.writers.shared_tasks import DEFAULT_TOPIC


def write_run(ranked: Iterable[ScoredPost], run_id: str, out: BinaryIO) -> None:
    """Topic, id, score and run id, between tabs and without a header."""
    for one in ranked:
        cells = (one.post.topic or DEFAULT_TOPIC, one.post.id, repr(one.score), run_id)
        out.write("\t".join(map(one_line, cells)).encode() + b"\n")
