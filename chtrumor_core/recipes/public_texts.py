"""Finds the public posts that the project's own labels are about."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from chtrumor_core import datasets
from chtrumor_core.errors import DownloadError
from chtrumor_core.progress import Progress
from chtrumor_core.readers import ReadReport
from chtrumor_core.records.posts import Post


def rows_of(file: Path) -> list[dict[str, str]]:
    """The rows of one of the tab-separated files in assets/training."""
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def public_posts(
    names: Iterable[str], data: Sequence[Path], report: ReadReport, progress: Progress
) -> Iterator[tuple[str, list[Post]]]:
    """Each set's posts outside its test split, from a copy among `data` or from the workspace.

    Without `data`, a set that the workspace lacks is downloaded. One that can't be had is left out.
    """
    copies = {name: path for path in data for name in datasets.recognise(path)}
    for name in names:
        dataset, copy = datasets.CATALOG[name], copies.get(name)
        try:
            if copy is None and not datasets.is_present(name):
                if data:
                    raise DownloadError("it is neither in --data nor in the workspace")
                datasets.download(name, progress)
        except DownloadError as error:
            report.warn(f"Left out: the posts of {dataset.title}. {str(error).splitlines()[0]}")
            continue
        progress(f"Reading {dataset.title}", 0, None)
        splits = [split for split in datasets.available_splits(name, copy) if "test" not in split]
        yield name, [post for split in splits for post in datasets.load(name, split, copy=copy)]
