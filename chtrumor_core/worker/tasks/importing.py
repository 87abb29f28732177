"""Runs the imports and downloads that pages have handed over."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from chtrumor_core import datasets
from chtrumor_core.desk.background import IMPORTING_JOBS, Duty, JobKind, uploads_folder
from chtrumor_core.desk.factchecks.archives import ArchiveReport, import_fact_checks, import_snopes
from chtrumor_core.desk.posts.importing import ImportReport, import_dataset, import_files
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.readers import ReadOptions
from chtrumor_core.records.phone_numbers import masked_title
from chtrumor_core.store.work import Job
from chtrumor_core.worker.task import JobTask


class Importer(JobTask):
    duty, kinds = Duty.JOBS, IMPORTING_JOBS

    def run(self, job: Job) -> dict[str, Any]:
        folder = uploads_folder() / job.arguments.get("folder", "")
        try:
            report = self._run(job, [folder / name for name in job.arguments.get("files", ())])
        except ChtrumorError as error:  # the user knows the files by their names
            raise ChtrumorError(masked_title(str(error).replace(f"{folder}/", ""))) from error
        return asdict(report) | {"summary": report.summary()}

    def clean_up(self, job: Job) -> None:
        if "folder" in job.arguments:
            shutil.rmtree(uploads_folder() / job.arguments["folder"], ignore_errors=True)

    def _run(self, job: Job, files: list[Path]) -> ImportReport | ArchiveReport:
        arguments, progress = job.arguments, self.reporter.progress
        options = ReadOptions(**arguments.get("options", {}))
        if job.kind == JobKind.UPLOAD:
            return import_files(self.store, files, arguments["stream"], options, progress)
        if job.kind == JobKind.FACT_CHECKS:
            if files:
                return import_fact_checks(self.store, files, arguments["archive"], options, progress)
            return import_snopes(self.store, progress)
        if files:
            progress(f"Reading your copy of {job.title}", 0, None)
            datasets.adopt(arguments["name"], files)
        return import_dataset(self.store, arguments["name"], arguments["split"], progress=progress)
