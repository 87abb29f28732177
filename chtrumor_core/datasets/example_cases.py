"""The files of the three invented case studies that come with the product."""

from chtrumor_core.paths import ASSETS
from chtrumor_core.readers import read_posts
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import Thread

_FOLDER = ASSETS / "cases"
NOTES, READINGS = _FOLDER / "notes.json", _FOLDER / "readings.json"  # both by the id of the source post


def example_threads() -> list[Thread]:
    return find_threads(read_posts(_FOLDER / "threads.jsonl"))
