"""Saves what the bundled thread model makes of the example cases.

Run `python -m chtrumor_core.recipes.example_cases` when that model changes, and then reread each note.
"""

import json
from dataclasses import asdict
from typing import Any

from chtrumor_core.datasets.example_cases import READINGS, example_threads
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.models.threads.model import ThreadModel


def example_readings(model: ThreadModel) -> dict[str, Any]:
    found = {}
    for thread in example_threads():
        reading = model.read(thread)
        found[thread.id] = {
            "reading": asdict(reading),
            "study": asdict(model.study(thread)),
            "reader": asdict(model.folder.as_reader(reading.verdict)),
        }
    return found


if __name__ == "__main__":
    readings = example_readings(ThreadModel(find_model(ModelKind.THREAD, "default")))
    READINGS.write_text(json.dumps(readings) + "\n", encoding="utf-8")
