"""Scores a stream's labelled posts with a ranker that someone wants to compare."""

from chtrumor_core.desk.background import Duty, JobKind
from chtrumor_core.desk.predictions.models import model_named
from chtrumor_core.errors import ModelError
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.predictions import comparisons, predictions
from chtrumor_core.store.work import Job
from chtrumor_core.worker.task import JobTask

_POSTS_PER_STEP = 64


class Comparer(JobTask):
    duty, kinds = Duty.COMPARING, (JobKind.COMPARISON,)

    def run(self, job: Job) -> None:
        folder = model_named(ModelKind.RANKER, job.arguments["model"])
        with self.store.reading() as connection:
            ids = comparisons.unscored_ids(connection, job.arguments["stream_id"], folder.id)
        if not ids:
            return
        self.reporter.progress(f"Loading {folder.name}", 0, None)
        from chtrumor_core.models.ranker.model import Ranker

        ranker = Ranker(folder, self.reporter.progress)
        self.reporter.idle()
        for start in range(0, len(ids), _POSTS_PER_STEP):
            self.stop_if_ended(job)
            with self.store.reading() as connection:
                posts = posts_by_id(connection, ids[start : start + _POSTS_PER_STEP])
            scored = ranker.score(list(posts.values()))
            if not all(0 <= one.score <= 1 for one in scored):
                raise ModelError("Its scores are not probabilities. Copy the model again, or retrain it.")
            with self.store.writing() as connection:
                predictions.save_scores(connection, folder.id, scored, in_use=False)
