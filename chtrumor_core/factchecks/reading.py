"""Reads fact-checks from files, folders and archives."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from chtrumor_core.errors import InputError
from chtrumor_core.factchecks.claim_review import LISTS, fact_checks_in
from chtrumor_core.factchecks.tables import FIELDS, HEADERS, fact_checks_in_table, table_columns
from chtrumor_core.readers import ReadOptions, ReadReport, limits
from chtrumor_core.readers.decoding import find_encoding, open_text
from chtrumor_core.readers.entries import ZIP_MAGIC, Entry, unpacking
from chtrumor_core.readers.errors import ColumnsError, LimitError
from chtrumor_core.readers.files import PostsFile
from chtrumor_core.readers.preview import TablePreview, first_table, previewed
from chtrumor_core.readers.report import FileLog
from chtrumor_core.records.fact_checks import FactCheck

SNOPES_FILE = "verified_claims.docs.tsv"
_LYING_AROUND = re.compile(r"(^|/)(readme|licen[cs]e)[^/]*$|\.(md|pdf|png|jpe?g|qrels|py)$", re.IGNORECASE)
_JSON_LD = re.compile(r"<script\b[^<>]{0,200}ld\+json[^<>]{0,200}>", re.IGNORECASE)
_SCRIPT_END = re.compile(r"</script|$", re.IGNORECASE)
_OTHER_NAMES = {"date": "published", "link": "url", "text": "claim", "verdict": "rating"}
_LONGEST_PAGE = 16 * limits.MEBIBYTE
_SAYS_POSTS = re.compile(r"\b(file of|Save the|with|describe the) posts\b")


def read_fact_checks(
    paths: Sequence[Path], *, options: ReadOptions | None = None, report: ReadReport | None = None
) -> Iterator[FactCheck]:
    """Yields fact-checks in file order, and lists bad ones in `report`.

    A path with none raises InputError.
    """
    report, options = ReadReport() if report is None else report, _with_field_names(options or ReadOptions())
    with unpacking(report) as unpacker:
        for path in paths:
            entries = unpacker.entries(path)
            if len(entries) == 1:
                yield from _read_file(entries[0], options, report)
            else:
                yield from _read_several(path, entries, options, report)


def preview_fact_checks(path: Path, options: ReadOptions) -> TablePreview | None:
    """Previews a table's columns. Returns None unless the path is a single table."""
    found = first_table(path, _finding_headers(options))
    return found and previewed(*found, table_columns(found[0], options.columns, path.name))


def _with_field_names(options: ReadOptions) -> ReadOptions:
    columns = {_OTHER_NAMES.get(field, field): header for field, header in options.columns.items()}
    if unknown := columns.keys() - set(FIELDS):
        raise InputError(
            f"Fact-checks have no field called {min(unknown)!r}. Choose from: {', '.join(FIELDS)}."
        )
    return replace(options, columns=columns)


def _finding_headers(options: ReadOptions) -> ReadOptions:
    """Adds the known headers to the options, so that the table reader finds them below titles and notes."""
    return replace(options, columns={header: header for header in (*HEADERS, *options.columns.values())})


def _read_several(
    path: Path, entries: list[Entry], options: ReadOptions, report: ReadReport
) -> Iterator[FactCheck]:
    # The rest of the CheckThat! set is tweets.
    wanted = [entry for entry in entries if entry.file_name == SNOPES_FILE]
    # The rest of a claimreview-data release is the same checks in other forms, and lists of links.
    wanted = wanted or [entry for entry in entries if entry.file_name == "claim_reviews.json"]
    has_any = False
    for entry in wanted or [entry for entry in entries if not _LYING_AROUND.search(entry.name)]:
        try:
            yield from _read_file(entry, options, report)
            has_any = True
        except LimitError:
            raise
        except InputError as error:
            report.warn(f"Skipped a file: {error}")
    if not has_any:
        raise InputError(
            f"There are no fact-checks in {path}. Choose ClaimReview JSON, CSV, TSV or xlsx files."
        )


def _read_file(entry: Entry, options: ReadOptions, report: ReadReport) -> Iterator[FactCheck]:
    log, rejected_before, count = FileLog(entry.name, report), len(report.rejected), 0
    publisher = "Snopes" if entry.file_name == SNOPES_FILE else None
    try:
        for count, check in enumerate(_parse(entry, options, log), 1):
            yield replace(check, id=check.id or f"row-{count}", publisher=check.publisher or publisher)
    except InputError as error:
        error.args = (_SAYS_POSTS.sub(r"\1 fact-checks", str(error)),)  # the readers were made for posts
        raise
    finally:
        log.close()
    if not count:
        why = "".join(f" Line {row.line}: {row.reason}." for row in report.rejected[rejected_before:][:1])
        raise InputError(
            f"{entry.name} holds no fact-checks.{why} Check that it is the right file, and complete."
        )


def _parse(entry: Entry, options: ReadOptions, log: FileLog) -> Iterator[FactCheck]:
    head = entry.read(64)
    if not head.startswith(ZIP_MAGIC) and head.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<"):
        with open_text(entry, find_encoding(entry, options.encoding, log)) as text:
            log.recognise("a saved article")
            yield from _in_page(text.read(_LONGEST_PAGE), log)
        return
    file = PostsFile(entry, _finding_headers(options), log)
    if file.table:
        yield from fact_checks_in_table(file.table, log, options.day_first, options.columns)
    elif file.is_json:
        log.recognise("fact-checks in JSON")
        for value in file.json_values(LISTS):
            yield from fact_checks_in(value, log, options.columns)
    else:
        raise ColumnsError(
            f"{entry.name} is neither a table nor JSON. Put 'claim' on a line above the claims."
        )


def _in_page(page: str, log: FileLog) -> Iterator[FactCheck]:
    """Yields the ClaimReviews in the script elements of a saved article."""
    position = 0
    while (start := _JSON_LD.search(page, position)) and (end := _SCRIPT_END.search(page, start.end())):
        log.line += page.count("\n", position, start.end())
        script, position = page[start.end() : end.start()], end.end()
        try:
            value = json.loads(script, strict=False)
        except (ValueError, RecursionError):
            log.reject("its JSON-LD is not valid JSON")
        else:
            yield from fact_checks_in(value, log, amid_others=True)
        log.line += script.count("\n")
