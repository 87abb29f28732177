"""Has the worker score a stream's labelled posts with rankers other than the one in use."""

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.background import JobKind
from chtrumor_core.desk.reads import reads
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.store import Connection, Store, work
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.predictions import comparisons
from chtrumor_core.store.work import Job, JobState

_JOBS_REMEMBERED = 200


scored_and_labelled = reads(comparisons.scored_and_labelled)


@needs(Right.LOOK)
def request_scores(store: Store, stream: Stream, ranker: ModelFolder, by: str, *, again: bool = False) -> Job:
    """Returns the job. One that has failed or been stopped is replaced only if asked `again`."""

    def standing(connection: Connection) -> Job | None:
        job = _latest(connection, stream, ranker)
        return None if not job or job.state == JobState.DONE or (again and job.finished) else job

    with store.reading() as connection:
        job = standing(connection)
    if job is None:
        with store.writing() as connection:
            if standing(connection) is None:
                asked = {"stream_id": stream.id, "model": ranker.name, "model_id": ranker.id, "by": by}
                work.add_job(connection, JobKind.COMPARISON, ranker.name, asked)
            job = standing(connection)
    assert job
    return job


@needs(Right.LOOK)
def stop_scoring(store: Store, job_id: int, by: str) -> None:
    """Cancels the job, and keeps the scores that it has stored."""
    with store.writing() as connection:
        job = work.job_numbered(connection, job_id)
        if job and job.kind == JobKind.COMPARISON and not job.finished:
            work.update_job(connection, job_id, JobState.FAILED, error=f"Stopped by {by}.")


def _latest(connection: Connection, stream: Stream, ranker: ModelFolder) -> Job | None:
    jobs = work.recent_jobs(connection, [JobKind.COMPARISON], _JOBS_REMEMBERED)
    wanted = stream.id, ranker.id
    return next(
        (job for job in jobs if (job.arguments["stream_id"], job.arguments["model_id"]) == wanted), None
    )
