"""Makes a new model from an old one and a desk's labels, and records how the two compare."""

import tempfile
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from chtrumor_core.metrics.intervals import Estimate
from chtrumor_core.models.catalog.comparison import RECORD, Comparison
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind, save_model
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.models.catalog.track_record import inherited
from chtrumor_core.models.learning.lessons import Lessons
from chtrumor_core.progress import Progress
from chtrumor_core.recipes.learned import Learned, Measure

_TITLE = "The desk's labels"


def learn(old: ModelFolder, lessons: Lessons, destination: Path, progress: Progress) -> ModelFolder:
    """Saves a taught model. The model in use doesn't change."""
    lessons.check()
    started = time.monotonic()
    seen = old.seen_posts()
    compared = lessons.new_to(seen)
    if old.kind is ModelKind.RANKER:
        from chtrumor_core.recipes.ranker_corrections import learn_ranker

        learned = learn_ranker(old, lessons, compared, progress)
    else:
        from chtrumor_core.recipes.thread_corrections import learn_threads

        learned = learn_threads(old, lessons, compared, progress)
    record = _record(old, lessons, len(compared), learned)
    record["minutes"] = round((time.monotonic() - started) / 60, 1)
    seen = SeenPosts(seen.hashes | SeenPosts.of(one.thread.source for one in lessons.all).hashes)

    progress("Saving the model", 0, None)
    destination.parent.mkdir(parents=True, exist_ok=True)
    # It is listed only once it has its record.
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".saving-") as scratch:
        draft = Path(scratch) / destination.name
        model = save_model(
            draft,
            old.kind,
            old.settings,
            learned.weights,
            seen,
            fingerprint=old.encoder_fingerprint,
            revision=old.encoder_revision,
        )
        model.with_training(record)
        draft.rename(destination)
    return ModelFolder.open(destination)


def _record(old: ModelFolder, lessons: Lessons, compared: int, learned: Learned) -> dict[str, Any]:
    def result(measure: Measure, estimate: Estimate) -> dict[str, Any]:
        where = {"data": _TITLE, "split": "held out", "metric": measure.name, "count": measure.labels}
        return where | asdict(estimate)

    gains = {measure.name: measure.gain for measure in learned.measures}
    posts = sum(len(one.thread.posts) for one in lessons.all)
    return {
        "command": f"chtrumor learn {old.kind} --model {old.name}",
        "about": f"Learned from “{old.name}” and {lessons.labels:,} of the desk's labels.",
        "schedule": learned.schedule,
        "data": [
            *(row for row in old.training.get("data", ()) if row["title"] != _TITLE),
            {"title": _TITLE, "credit": "Your own labels, and those of your files", "posts": posts},
        ],
        "results": [result(measure, measure.new) for measure in learned.measures],
        "beside": {"name": old.name, "results": [result(one, one.old) for one in learned.measures]},
        RECORD: asdict(Comparison(old.name, gains, _cautions(lessons, compared))),
        **inherited(old.training),
        **{key: value for key, value in old.training.items() if key in ("departures", "other_languages")},
    }


def _cautions(lessons: Lessons, compared: int) -> tuple[str, ...]:
    total, things = len(lessons.all), "posts" if lessons.kind is ModelKind.RANKER else "threads"
    cautions = []
    if compared < total:
        cautions.append(
            f"The comparison leaves out {total - compared:,} of the {total:,} {things}: "
            "the old model was trained on them, or on a repeat."
        )
    if compared and lessons.picked_by_model:
        cautions.append(
            f"A model's own output led people to {lessons.picked_by_model:,} of the {lessons.labels:,} "
            "labels, so the gain on a whole stream may be smaller. The Random queue gives a fair sample."
        )
    if compared and lessons.ungrouped:
        cautions.append(
            f"The dashboard had not yet grouped {lessons.ungrouped:,} of the {total:,} {things} into claims. "
            "Exact copies were kept together, but reworded repeats may flatter the new model."
        )
    return tuple(cautions)
