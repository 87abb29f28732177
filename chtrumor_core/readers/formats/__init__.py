"""The formats of platforms and tools, as declarations. docs/architecture.md shows how to add one."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from chtrumor_core.readers.formats import chats, labelling, microblogs, platforms, tools
from chtrumor_core.readers.formats.declaration import Format, getter
from chtrumor_core.readers.values import Record, header_key

# The first whose marks a record has is its format.
FORMATS = (*labelling.FORMATS, *tools.FORMATS, *microblogs.FORMATS, *chats.FORMATS, *platforms.FORMATS)
_EMPTY_CELLS = frozenset({"", "NA", "N/A", "NaN", "nan", "None", "null", "NULL"})


def format_of_record(record: Record) -> Format | None:
    for candidate, marks in _candidates(tuple(record)):
        if all(getter(path)(record) == value if value else getter(path)(record) for path, value in marks):
            return candidate
    return None


@lru_cache(maxsize=256)
def _candidates(keys: tuple[str, ...]) -> list[tuple[Format, list[tuple[str, str]]]]:
    """The formats that these keys allow, each with the marks that the keys alone don't settle."""
    return [
        (one, [(path, value) for path, value in marks if value or path not in keys])
        for one in FORMATS
        for marks in one.alternatives
        if all(path in keys or path.partition(".")[0] in keys for path, _ in marks)
    ]


_TABLE_MARKS = [
    (one, {header_key(path) for path, _ in marks})
    for one in FORMATS
    for marks in one.alternatives
    if one.in_tables and not (one.read or one.records or any(value for _, value in marks))
]


def format_of_table(headers: Sequence[str]) -> Format | None:
    keys = set(map(header_key, headers))
    return next((one for one, marks in _TABLE_MARKS if marks <= keys), None)


class Cells(Mapping[str, str | None]):
    """A table's row as a record, whose headers may be spelled in any way."""

    def __init__(
        self, headers: Sequence[str], row: Sequence[str] = (), places: dict[str, int] | None = None
    ) -> None:
        self._headers, self._row = headers, row
        self._places = places or {header_key(header): at for at, header in reversed(list(enumerate(headers)))}

    def of(self, row: Sequence[str]) -> "Cells":
        return Cells(self._headers, row, self._places)

    def get(self, header: str, default: None = None) -> str | None:  # type: ignore[override]
        at = self._places.get(header_key(header))
        return None if at is None or at >= len(self._row) or self._row[at] in _EMPTY_CELLS else self._row[at]

    def __getitem__(self, header: str) -> str | None:
        return self.get(header)

    def __iter__(self) -> Iterator[str]:
        return iter(self._headers)

    def __len__(self) -> int:
        return len(self._headers)
