"""A Parquet file's rows, which are read like JSON records."""

import json
from collections.abc import Iterator

from chtrumor_core.errors import InputError
from chtrumor_core.readers import limits
from chtrumor_core.readers.entries import Entry
from chtrumor_core.readers.errors import LimitError
from chtrumor_core.readers.report import FileLog

_ROWS_AT_ONCE = 256


def is_parquet(entry: Entry) -> bool:
    head = entry.read(5)
    return head.startswith(b"PAR1") and not head[4:].decode("latin-1").isprintable()


def parquet_records(entry: Entry, log: FileLog) -> Iterator[object]:
    """A row's number stands for its line."""
    import pyarrow
    from pyarrow.parquet import ParquetFile

    log.line = unpacked = 0
    try:
        with entry.open() as stream:
            file = ParquetFile(stream)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            _check_size(entry, sum(group.total_byte_size for group in groups))
            if len(file.schema_arrow) > limits.COLUMNS:
                raise LimitError(f"{entry.name} has over {limits.COLUMNS:,} columns. Save it with fewer.")
            for batch in file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                unpacked += batch.nbytes  # a repeated value counts only once in the size above
                _check_size(entry, unpacked)
                for record in json.loads(json.dumps(batch.to_pylist(), default=_as_text)):
                    log.line += 1
                    yield record
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(
            f"{entry.name} is a damaged or incomplete Parquet file, or holds an impossible date. "
            "Copy it again, or save it as JSON lines."
        ) from error


def _as_text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _check_size(entry: Entry, unpacked: int) -> None:
    allowed = max(limits.UNPACKED_BYTES_AT_ANY_RATIO, limits.UNPACKED_RATIO * entry.size)
    if unpacked > allowed:
        raise LimitError(
            f"{entry.name} unpacks to more than {allowed // limits.MEBIBYTE:,} MB, the limit for a file "
            "of this size. If you trust it, save it as JSON lines."
        )
