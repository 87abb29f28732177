"""Imports and removes archives of fact-checks."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.posts.streams import MAX_NAME_LENGTH, tidy_name
from chtrumor_core.desk.reads import reads
from chtrumor_core.errors import InputError
from chtrumor_core.factchecks import google
from chtrumor_core.factchecks.reading import SNOPES_FILE, read_fact_checks
from chtrumor_core.factchecks.snopes import SNOPES, download_snopes
from chtrumor_core.paths import ASSETS
from chtrumor_core.phrasing import counted
from chtrumor_core.progress import Progress, silent
from chtrumor_core.readers import ReadOptions, ReadReport
from chtrumor_core.records.fact_checks import FactCheck, Match
from chtrumor_core.store import Store
from chtrumor_core.store.factchecks import archives, fact_checks, feeds
from chtrumor_core.store.factchecks.archives import OWN_ARCHIVE, Archive

SAMPLE_ARCHIVE = "Sample fact-checks (invented)"
SAMPLE_FACT_CHECKS = ASSETS / "sample-fact-checks.json"
_CHECKS_PER_TRANSACTION = 2000
_SECONDS_BETWEEN_TRANSACTIONS = 0.11  # a gap for whoever is waiting to save a label


@dataclass
class ArchiveReport:
    archive: str
    added: int = 0
    updated: int = 0
    already_there: int = 0
    reading: ReadReport = field(default_factory=ReadReport)

    def summary(self) -> str:
        updated = f", {self.updated:,} updated" if self.updated else ""
        return (
            f"{self.archive}: {counted(self.added, 'fact-check')} added{updated}, "
            f"{self.already_there:,} repeated or already there, {self.reading.rejected_count:,} rejected."
        )


all_archives = reads(archives.archives)


def coverage(archive: Archive) -> str:
    """Describes the archive's size and dates, so that people can judge what "no match" means."""
    size = counted(archive.size, "fact-check")
    if archive.name == SNOPES.title:
        return f"{size}, all from before COVID"
    if archive.name == google.SERVICE:
        return f"{size} kept from searches"
    if not (archive.oldest and archive.newest):
        return f"{size}, undated"
    months = dict.fromkeys(f"{day:%b %Y}" for day in (archive.oldest, archive.newest))
    return f"{size}, {' to '.join(months)}"


def archive_name_for(file_name: str) -> str:
    if file_name in (SNOPES_FILE, SNOPES.name, *(file.name for file in SNOPES.files)):
        return SNOPES.title
    return file_name.strip().partition(".")[0][:MAX_NAME_LENGTH] or "Fact-checks"


def checked_name(name: str) -> str:
    name = tidy_name(name, "archive")
    if name == OWN_ARCHIVE:
        raise InputError("That archive follows the claims that are marked done. Choose another name.")
    return name


def import_fact_checks(
    store: Store,
    paths: Sequence[Path],
    archive: str | None = None,
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> ArchiveReport:
    report = ArchiveReport(
        checked_name(archive_name_for(paths[0].resolve().name) if archive is None else archive)
    )
    progress(f"Reading {paths[0].name}", 0, None)
    return save_checks(
        store, read_fact_checks(paths, options=options, report=report.reading), report, progress
    )


def import_snopes(store: Store, progress: Progress = silent) -> ArchiveReport:
    report = ArchiveReport(SNOPES.title)
    return save_checks(store, download_snopes(report.reading, progress), report, progress)


def import_sample_fact_checks(store: Store) -> ArchiveReport:
    return import_fact_checks(store, [SAMPLE_FACT_CHECKS], SAMPLE_ARCHIVE)


@needs(Right.IMPORT)
def search_google(store: Store, query: str) -> tuple[list[Match], ArchiveReport]:
    """Sends the query to Google. What it finds is kept, so that later claims are matched with it too."""
    report = ArchiveReport(google.SERVICE)
    found = google.search(query, report.reading)
    save_checks(store, found, report, silent)
    with store.reading() as connection:
        numbers = archives.numbers_of(connection, report.archive, found)
        stored = fact_checks.numbered(connection, numbers)
    return [stored[number] for number in numbers], report


@needs(Right.DELETE)
def remove_archive(store: Store, name: str) -> None:
    """Removes an archive and its feed.

    Fact-checks that someone confirmed or rejected stay on their claims.
    """
    name = checked_name(name)
    with store.writing() as connection:
        if name not in (archive.name for archive in archives.archives(connection)):
            raise InputError(f"There is no archive {name!r}. `chtrumor fact-checks list` names them.")
        archives.remove(connection, name)
        feeds.remove(connection, name)


def save_checks(
    store: Store, checks: Iterable[FactCheck], report: ArchiveReport, progress: Progress
) -> ArchiveReport:
    remaining, resume_at = iter(checks), 0.0
    while batch := list(islice(remaining, _CHECKS_PER_TRANSACTION)):
        time.sleep(max(0.0, resume_at - time.monotonic()))
        with store.writing() as connection:
            added, updated = archives.save(connection, report.archive, batch)
        resume_at = time.monotonic() + _SECONDS_BETWEEN_TRANSACTIONS
        report.added += added
        report.updated += updated
        report.already_there += len(batch) - added - updated
        progress("Importing fact-checks", report.added + report.updated + report.already_there, None)
    return report
