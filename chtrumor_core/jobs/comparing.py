"""Scores a stream's labelled posts with a ranker that someone wants to compare."""

from chtrumor_core.desk.background import Duty, JobKind, find_job
from chtrumor_core.desk.rivals import ranker_named
from chtrumor_core.errors import ModelError
from chtrumor_core.jobs.reporter import Reporter
from chtrumor_core.jobs.running import run_next_job
from chtrumor_core.store import Store, backlog, comparisons, predictions
from chtrumor_core.store.posts import posts_by_id
from chtrumor_core.store.work import Job

_POSTS_PER_STEP = 64


class Comparer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._reporter = Reporter(store, Duty.COMPARING)

    def step(self) -> bool:
        """Runs the next job. False when there is none."""
        return run_next_job(self._store, [JobKind.COMPARISON], self._score, self._reporter)

    def _score(self, job: Job) -> None:
        folder = ranker_named(job.arguments["model"])
        with self._store.reading() as connection:
            ids = comparisons.unscored_ids(connection, job.arguments["stream_id"], folder.id)
        if not ids:
            return
        self._reporter.progress(f"Loading {folder.name}", 0, None)
        from chtrumor_core.ranker.model import Ranker

        ranker = Ranker(folder, self._reporter.progress)
        self._reporter.idle()
        for start in range(0, len(ids), _POSTS_PER_STEP):
            current = find_job(self._store, job.id)
            if current is None or current.finished:
                return
            with self._store.reading() as connection:
                posts = posts_by_id(connection, ids[start : start + _POSTS_PER_STEP])
            scored = ranker.score(list(posts.values()))
            if not all(0 <= one.score <= 1 for one in scored):
                raise ModelError("Its scores are not probabilities. Copy the model again, or retrain it.")
            with self._store.writing() as connection:
                predictions.save_scores(connection, folder.id, scored)
                # Saving took them off the backlog, which is that of the ranker in use.
                backlog.recheck_posts(connection, posts)
