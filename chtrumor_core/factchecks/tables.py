"""Fact-checks in a table, one to a row."""

from collections.abc import Iterator, Mapping, Sequence

from chtrumor_core.factchecks.fields import build_fact_check
from chtrumor_core.readers.errors import ColumnsError, RecordError
from chtrumor_core.readers.report import FileLog, shortened
from chtrumor_core.readers.tables.columns import chosen_columns
from chtrumor_core.readers.tables.delimited import Row
from chtrumor_core.readers.tables.layout import Table
from chtrumor_core.readers.times import shows_day_first
from chtrumor_core.readers.values import header_key
from chtrumor_core.records.fact_checks import FactCheck

# Headers without case or punctuation, best first.
_SPELLINGS = {
    "id": "id vclaimid claimid factcheckid checkid identifier",
    "claim": "claimreviewclaimreviewed whatdidyoufactcheck claimreviewed vclaim verifiedclaim claim claimtext"
    " claims statement statedclaim rumour rumor behauptung affirmation afirmación text",
    "title": "extratitle title headline reviewtitle articletitle factchecktitle titel titre título",
    "publisher": "claimreviewauthorname publisher publishername factcheckername factchecker checkedby"
    " organisation organization outlet site sourcename claimreviewsource authorname",
    "rating": "ratingalternatename finalrating originallabel textualrating ratingname rating"
    " reviewratingalternatename alternatename verdict ruling truthrating label veracity conclusion bewertung",
    "url": "claimreviewurl urltofactcheckedarticle reviewurl factcheckurl factchecklink articleurl"
    " publishedurl url link permalink",
    "published": "claimreviewdatepublished reviewdate datepublished published publishedat publisheddate"
    " publicationdate factcheckdate datechecked date createdat datum fecha whendidyouseetheclaim",
    "language": "languageofyourfactcheck factcheckerlanguage languagecode language inlanguage lang",
    "invented": "invented",
}
FIELDS = tuple(field for field in _SPELLINGS if field != "invented")
_TOOLS = {"whatdidyoufactcheck": "Poynter's CoronaVirusFacts table", "claimreviewclaimreviewed": "ClaimsKG"}
HEADERS = tuple(header for spellings in _SPELLINGS.values() for header in spellings.split())


def find_columns(headers: Sequence[str]) -> dict[str, int]:
    keys = [header_key(header) for header in headers]
    columns = {}
    for field, spellings in _SPELLINGS.items():
        if found := next((header for header in spellings.split() if header in keys), None):
            columns[field] = keys.index(found)
    # The Snopes set and pandas leave the column of ids unnamed.
    unnamed = [at for at, key in enumerate(keys) if key in ("", "unnamed0")]
    if unnamed and "claimreviewurl" not in keys:  # ClaimsKG's files each count from 0
        columns.setdefault("id", unnamed[0])
    return columns


def table_columns(table: Table, chosen: Mapping[str, str], name: str) -> dict[str, int]:
    guessed = {field: at for field, at in find_columns(table.headers).items() if field not in chosen}
    named = chosen_columns(chosen, table.headers, name, FIELDS)
    return {field: at for field, at in guessed.items() if at not in named.values()} | named


def fact_checks_in_table(
    table: Table, log: FileLog, day_first: bool | None, chosen: Mapping[str, str]
) -> Iterator[FactCheck]:
    table.check_quotes(log.name)
    columns = table_columns(table, chosen, log.name)
    if "claim" not in columns and "title" in columns:
        log.warn("it has no claim column, so each title was read as the claim.")
        columns["claim"] = columns["title"]
    if "claim" not in columns:
        found = ", ".join(map(shortened, table.headers[:20])) if table.has_header else "no header"
        raise ColumnsError(
            f"{log.name} has no column of claims (found: {found}). Choose one with --column claim=HEADER, or "
            f"name it 'claim'. The other fields are {', '.join(FIELDS[2:])} and id.",
            table.headers,
        )
    header = table.headers[columns["claim"]]
    log.recognise(_TOOLS.get(header_key(header)) or f"a table with the claim in {shortened(header)}")
    if day_first is None and "published" in columns:
        day_first = _day_first(table, columns["published"])
    for row in table.rows():
        log.line = row.line
        if [cell.strip(' \ufeff"') for cell in row.cells] == table.headers:  # files joined end to end
            continue
        try:
            cells = _fitted(row, table)
            yield build_fact_check({field: cells[at] for field, at in columns.items()}, log, day_first)
        except RecordError as error:
            log.reject(str(error))


def _fitted(row: Row, table: Table) -> list[str]:
    width = len(table.headers)
    if row.fault:
        raise RecordError(row.fault)
    # Shifted cells would put a piece of the claim where its rating belongs.
    if table.delimiter and any(cell.strip() for cell in row.cells[width:]):
        raise RecordError(f"{len(row.cells)} cells under {width} headers; put the claim in double quotes")
    return row.cells + [""] * (width - len(row.cells))


def _day_first(table: Table, column: int) -> bool | None:
    dates = (cell for row in table.rows() for cell in row.cells[column : column + 1])
    return next((order for order in map(shows_day_first, dates) if order is not None), None)
