"""What a user can say where a file is ambiguous."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Whatever is left unset is worked out from the file."""

    # Post field -> header, or a column's number from 1. An empty header leaves the field unread.
    columns: Mapping[str, str] = field(default_factory=dict)
    day_first: bool | None = None  # whether 01/02/2020 is in February
    encoding: str | None = None
    sheet: str | None = None  # a workbook's sheet, by name or by number from 1
    keep_phone_numbers: bool = False  # an import masks those in senders' names, unless this is set
