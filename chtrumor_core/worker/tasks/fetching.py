"""Runs the fetches and rechecks that pages have handed over. They may wait long for a rate limit."""

from dataclasses import asdict
from typing import Any

from chtrumor_core.desk.background import FETCHING_JOBS, Duty, JobKind
from chtrumor_core.desk.live.fetching import FetchReport, fetch_conversation, fetch_ids
from chtrumor_core.desk.live.rechecking import RecheckReport, plan_recheck, recheck
from chtrumor_core.live.links import Address, Service
from chtrumor_core.readers import ReadReport
from chtrumor_core.store.work import Job
from chtrumor_core.worker.task import JobTask


class Fetcher(JobTask):
    duty, kinds = Duty.FETCHING, FETCHING_JOBS

    def run(self, job: Job) -> dict[str, Any]:
        """The result has the shape of an import's, since the two are listed together."""
        report = self._run(job)
        reading = ReadReport(warnings=report.notes)
        return asdict(report) | {"summary": report.summary(), "reading": asdict(reading)}

    def _run(self, job: Job) -> FetchReport | RecheckReport:
        store, asked, progress = self.store, job.arguments, self.reporter.progress
        if job.kind == JobKind.RECHECK:
            return recheck(store, plan_recheck(store, asked["stream_id"]), progress)
        if job.kind == JobKind.IDS:
            return fetch_ids(store, asked["ids"], asked["stream"], asked["cap"], progress)
        address = Address(**asked["address"] | {"service": Service(asked["address"]["service"])})
        return fetch_conversation(store, address, asked["stream"], asked["cap"], progress)
