"""A training process: `python -m chtrumor_core.jobs.trainee JOB`. It stops when its standard input closes."""

import _thread
import os
import signal
import sys
import threading
import time

from chtrumor_core.desk.background import Duty, JobKind, find_job
from chtrumor_core.desk.lessons import gather_lessons
from chtrumor_core.desk.models import model_named
from chtrumor_core.jobs.reporter import Reporter, explain
from chtrumor_core.jobs.running import move_job
from chtrumor_core.jobs.training import SECONDS_TO_TIDY_UP
from chtrumor_core.models.folder import ModelKind
from chtrumor_core.models.library import model_names, place_for
from chtrumor_core.progress import Progress
from chtrumor_core.readers import ReadReport
from chtrumor_core.store import Store
from chtrumor_core.store.work import Job, JobState

_OUT_OF_MEMORY = "Training ran out of memory. Close other programs, or use a larger machine, and try again."


def run_job(store: Store, job: Job) -> None:
    report = ReadReport()
    try:
        _train(store, job, report, Reporter(store, Duty.TRAINING).progress)
    except Exception as error:  # The page shows it.
        move_job(store, job.id, JobState.FAILED, error=_cause(error))
    else:
        move_job(store, job.id, JobState.DONE, {"warnings": list(report.warnings)})


def _train(store: Store, job: Job, report: ReadReport, progress: Progress) -> None:
    asked = job.arguments
    kind = ModelKind(asked["kind"])
    if asked["name"] in model_names(kind):  # the server stopped just after it was saved
        return
    destination = place_for(kind, asked["name"])
    if job.kind == JobKind.CT_BERT_CNN:
        from chtrumor_core.recipes.ranker import ranker_recipe
        from chtrumor_core.recipes.request import TrainingRequest
        from chtrumor_core.recipes.seeds import run_recipe

        request = TrainingRequest(kind=kind, destination=destination, preset="ct-bert-cnn")
        run_recipe(ranker_recipe(request, report, progress), request, progress)
    else:
        from chtrumor_core.recipes.corrections import learn

        progress("Gathering the labels", 0, None)
        lessons = gather_lessons(store, kind, people_only=asked["people_only"])
        learn(model_named(kind, asked["model"]), lessons, destination, progress)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"Training failed: {error.strerror}. Check the workspace's free space and permissions."
    # torch has an error of its own for a GPU's memory, and none for a CPU's.
    if isinstance(error, MemoryError) or any(s in str(error) for s in ("out of memory", "allocate memory")):
        return _OUT_OF_MEMORY
    return explain(error)


def _stop_with_the_worker() -> None:
    os.read(sys.stdin.fileno(), 1)
    _thread.interrupt_main()  # which removes half-written files on its way out
    time.sleep(SECONDS_TO_TIDY_UP)
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Thread(target=_stop_with_the_worker, daemon=True).start()
        store = Store.open()
        if job := find_job(store, int(sys.argv[1])):
            run_job(store, job)
    except KeyboardInterrupt:
        os._exit(1)
    os._exit(0)  # a download's threads would hold up the exit


if __name__ == "__main__":
    main()
