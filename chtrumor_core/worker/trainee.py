"""A training process: `python -m chtrumor_core.worker.trainee JOB`. It stops when its input closes."""

import _thread
import os
import signal
import sys
import time

from chtrumor_core.desk.background import Duty, JobKind, find_job
from chtrumor_core.desk.predictions.models import model_named
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import model_names, place_for
from chtrumor_core.progress import Progress
from chtrumor_core.readers import ReadReport
from chtrumor_core.store import Store
from chtrumor_core.store.work import Job, JobState
from chtrumor_core.worker.lessons import grouped_lessons
from chtrumor_core.worker.lifeline import when_input_closes
from chtrumor_core.worker.reporter import Reporter, explain
from chtrumor_core.worker.task import move_job
from chtrumor_core.worker.tasks.training import SECONDS_TO_TIDY_UP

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

        lessons = grouped_lessons(store, kind, asked["people_only"], progress)
        learn(model_named(kind, asked["model"]), lessons, destination, progress)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"Training failed: {error.strerror}. Check the workspace's free space and permissions."
    # torch has an error of its own for a GPU's memory, and none for a CPU's.
    if isinstance(error, MemoryError) or any(s in str(error) for s in ("out of memory", "allocate memory")):
        return _OUT_OF_MEMORY
    return explain(error)


def _stop() -> None:
    _thread.interrupt_main()  # The interrupt makes the main thread remove half-written files.
    time.sleep(SECONDS_TO_TIDY_UP)
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        when_input_closes(_stop)
        store = Store.open()
        if job := find_job(store, int(sys.argv[1])):
            run_job(store, job)
    except KeyboardInterrupt:
        os._exit(1)
    os._exit(0)  # a download's threads would hold up the exit


if __name__ == "__main__":
    main()
