"""The records of `predictions.py` as Parquet. The types are fixed, so that all files have the same."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import BinaryIO

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from chtrumor_core.records.outputs import OUTPUTS
from chtrumor_core.records.posts import Stance, Veracity
from chtrumor_core.writers.records import FLAG_COLUMNS, POST_COLUMNS

_ROWS_PER_GROUP = 10_000
_TEXT, _FLAG, _COUNT, _REAL = pa.string(), pa.bool_(), pa.int64(), pa.float64()
_POST = {
    **dict.fromkeys(POST_COLUMNS, _TEXT),
    **dict.fromkeys(FLAG_COLUMNS, _FLAG),
    **dict.fromkeys(("reposts", "likes", "followers"), _COUNT),
    "links": pa.list_(_TEXT),
}
_SENTENCE = {"text": _TEXT, "start": _COUNT, "end": _COUNT}
_PHRASE = {**_SENTENCE, "contribution": _REAL}
_POST_READING = {
    "id": _TEXT,
    "parent_id": _TEXT,
    "stance": pa.struct({name.value: _REAL for name in Stance}),
    "attention": _REAL,
    "cant_judge": _TEXT,
}

SCORES = pa.schema(
    {
        **_POST,
        "score": _REAL,
        "trained_on": _FLAG,
        **{output.name: _REAL for output in OUTPUTS},
        "cant_judge": _TEXT,
        "sentence": pa.struct(_SENTENCE),
        "phrases": pa.list_(pa.struct(_PHRASE)),
        "model_id": _TEXT,
        "text_hash": _TEXT,
    }
)
READINGS = pa.schema(
    {
        "id": _TEXT,
        "veracity": pa.struct({name.value: _REAL for name in Veracity}),
        "verdict": _TEXT,
        "posts": pa.list_(pa.struct(_POST_READING)),
        "left_out": _COUNT,
        "trained_on": _FLAG,
        "abstention": _TEXT,
        "model_id": _TEXT,
        "thread_hash": _TEXT,
        "thread_posts": pa.list_(pa.struct(_POST)),
    }
)


def write_parquet(records: Iterable[Mapping[str, object]], schema: pa.Schema, out: BinaryIO) -> None:
    remaining = iter(records)
    with ParquetWriter(out, schema, compression="zstd") as writer:
        while group := list(islice(remaining, _ROWS_PER_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, schema))
