"""Scores as a CheckThat! run file."""

from collections.abc import Iterable
from typing import BinaryIO

from chtrumor_core.phrasing import one_line
from chtrumor_core.records.predictions import ScoredPost


def write_run(
    ranked: Iterable[ScoredPost], run_id: str, out: BinaryIO, default_topic: str = "covid-19"
) -> None:
    """Topic, id, score and run id, between tabs and without a header. The default topic is the contest's."""
    for one in ranked:
        cells = (one.post.topic or default_topic, one.post.id, repr(one.score), run_id)
        out.write("\t".join(map(one_line, cells)).encode() + b"\n")
