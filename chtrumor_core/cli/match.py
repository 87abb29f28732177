"""`chtrumor match`."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

import chtrumor_core
from chtrumor_core.cli.inputs import PathsArgument, posts_in
from chtrumor_core.cli.output import OutputOption, note, open_output, terminal_progress
from chtrumor_core.cli.reading import (
    print_report,
    reads_files,
)
from chtrumor_core.cli.tables import write_text_table
from chtrumor_core.factchecks.reading import read_fact_checks
from chtrumor_core.readers import ReadOptions, ReadReport
from chtrumor_core.records.fact_checks import MatchedPost, Suggestion
from chtrumor_core.writers import write_json_lines


class MatchFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


@reads_files
def match(
    paths: PathsArgument,
    against: Annotated[
        list[Path],
        typer.Option(
            metavar="CLAIMS", help="Fact-checks: ClaimReview JSON, CSV, TSV or xlsx. May be repeated."
        ),
    ],
    top: Annotated[int, typer.Option(min=1, help="How many matches to list for each post.")] = 5,
    format: MatchFormat = MatchFormat.TABLE,
    output: OutputOption = None,
    *,
    options: ReadOptions,
) -> None:
    """Find the earlier fact-checks that each post repeats, best first."""
    posts = posts_in(paths, options)
    report = ReadReport()
    checks = list(read_fact_checks(against, options=ReadOptions(day_first=options.day_first), report=report))
    print_report(report)
    if any(check.invented for check in checks):
        note("These fact-checks are invented.")
    with open_output(output, [*paths, *against]) as out:
        with terminal_progress() as progress:
            matched = chtrumor_core.match(posts, checks, top=top, progress=progress)
        if format is MatchFormat.JSONL:
            records = ({"id": one.post.id, "matches": list(map(_record, one.matches))} for one in matched)
            write_json_lines(records, out)
        else:
            _write_table(matched, out)
    likely = sum(map(_has_match, matched))
    note(f"Posts with a likely match among {len(checks):,} fact-checks: {likely:,} of {len(matched):,}.")


def _has_match(one: MatchedPost) -> bool:
    return not all(found.below_threshold for found in one.matches)


def _record(found: Suggestion) -> dict[str, object]:
    check = found.check
    return {
        "id": check.id,
        "score": found.score,
        "below_threshold": found.below_threshold,
        "debunks": found.debunks,
        "claim": check.claim,
        "title": check.title,
        "publisher": check.publisher,
        "date": check.published and check.published.isoformat(),
        "rating": check.rating,
        "url": check.url,
        "duplicates": list(found.duplicates),
    }


def _write_table(matched: Sequence[MatchedPost], out: BinaryIO) -> None:
    rows = []
    for one in matched:
        rows.append((one.post.id, "" if _has_match(one) else "no match", "", one.post.text))
        for found in one.matches:
            check = found.check
            known = filter(None, (check.rating, check.publisher, check.published, check.url))
            details = ", ".join(map(str, known))
            score = f"{found.score:.3f}{'*' * found.below_threshold}"
            short_id = "" if check.id == check.url else check.id
            rows.append(("", score, short_id, f"{check.claim} [{details}]" if details else check.claim))
    write_text_table(("post", "score", "fact-check", "text"), rows, out)
    if any(found.below_threshold for one in matched for found in one.matches):
        out.write(b"* Below the threshold: probably not the same claim.\n")
