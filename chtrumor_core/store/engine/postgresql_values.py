"""Makes PostgreSQL's driver take and give the values that SQLite's does. Needs the `postgres` extra."""

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Loader
from psycopg.types.string import StrDumperUnknown


class _TextWithoutNul(StrDumperUnknown):
    """PostgreSQL's text can't hold NUL, which can be pasted into a note or a search."""

    def dump(self, text: str) -> Buffer | None:
        return super().dump(text.replace("\0", ""))


class _PlainNumber(Loader):
    """Sums and averages would otherwise be Decimals."""

    def load(self, data: Buffer) -> int | float:
        digits = bytes(data)
        return int(digits) if digits.lstrip(b"-").isdigit() else float(digits)


ADAPTERS = AdaptersMap(psycopg.adapters)
ADAPTERS.register_dumper(str, _TextWithoutNul)
ADAPTERS.register_loader("numeric", _PlainNumber)
