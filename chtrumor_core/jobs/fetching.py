"""Runs the fetches and rechecks that pages have handed over. They may wait long for a rate limit."""

from dataclasses import asdict
from typing import Any

from chtrumor_core.desk.background import FETCHING_JOBS, Duty, JobKind
from chtrumor_core.desk.fetching import FetchReport, fetch_conversation, fetch_ids
from chtrumor_core.desk.rechecking import RecheckReport, plan_recheck, recheck
from chtrumor_core.jobs.reporter import Reporter
from chtrumor_core.jobs.running import run_next_job
from chtrumor_core.live.links import Address, Service
from chtrumor_core.readers import ReadReport
from chtrumor_core.store import Store
from chtrumor_core.store.work import Job


class Fetcher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._reporter = Reporter(store, Duty.FETCHING)

    def step(self) -> bool:
        """Runs the next job. False when there is none."""
        return run_next_job(self._store, FETCHING_JOBS, self._result, self._reporter)

    def _result(self, job: Job) -> dict[str, Any]:
        """Shaped like an import's, since the two are listed together."""
        report = self._run(job)
        reading = ReadReport(warnings=report.notes)
        return asdict(report) | {"summary": report.summary(), "reading": asdict(reading)}

    def _run(self, job: Job) -> FetchReport | RecheckReport:
        store, asked, progress = self._store, job.arguments, self._reporter.progress
        if job.kind == JobKind.RECHECK:
            return recheck(store, plan_recheck(store, asked["stream_id"]), progress)
        if job.kind == JobKind.IDS:
            return fetch_ids(store, asked["ids"], asked["stream"], asked["cap"], progress)
        address = Address(**asked["address"] | {"service": Service(asked["address"]["service"])})
        return fetch_conversation(store, address, asked["stream"], asked["cap"], progress)
