"""Get a public set into the workspace, and load it from there or straight from a copy."""

import logging
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from pathlib import Path
from typing import Literal

from chtrumor_core.datasets import copies, storage
from chtrumor_core.datasets.catalog import CATALOG, Dataset, named
from chtrumor_core.datasets.layouts import LAYOUTS, Parts
from chtrumor_core.errors import DownloadError, InputError
from chtrumor_core.progress import Progress, silent
from chtrumor_core.records.posts import Post

logger = logging.getLogger(__name__)


def is_present(name: str) -> bool:
    """Whether the workspace holds the set."""
    return storage.stored_parts(named(name).name).issuperset(CATALOG[name].required_splits)


def download(name: str, progress: Progress = silent) -> Path:
    """Fetch a set into the workspace, and return its folder. A failure leaves the workspace as it was."""
    from chtrumor_core.datasets.fetch import failure, fetch  # requests is slow to import

    dataset = named(name)
    with storage.staging(name) as folder:
        required = [fetch(dataset, file, folder, progress) for file in dataset.files if not file.optional]
        optional = []
        for file in (file for file in dataset.files if file.optional):
            try:
                path = fetch(dataset, file, folder, progress)
                with _parts(dataset, path):  # a server may send its sign-in page instead
                    optional.append(path)
            except (DownloadError, InputError):
                logger.warning("%s was left out, because it could not be downloaded.", file.name)
        progress(f"Reading {dataset.title}", 0, None)
        try:
            stored = adopt(name, required + optional)
        except InputError as error:
            cause = str(error).replace(f"{folder}/", "")
            raise failure(dataset, f"what arrived is not the set ({cause.rstrip('.')})") from error
    progress(f"Reading {dataset.title}", 1, 1)
    return stored


def adopt(name: str, copy: Path | Sequence[Path]) -> Path:
    """Take a whole copy into the workspace, and return its folder. A bad copy replaces nothing."""
    dataset = named(name)
    with _parts(dataset, copy) as parts:
        if missing := [split for split in dataset.required_splits if split not in parts]:
            raise _not_in_copy(dataset, missing, copy)
        posts = {part: _checked(dataset, part, read) for part, read in parts.items()}
    return storage.save(name, posts)


def available_splits(name: str, copy: Path | Sequence[Path] | None = None) -> list[str]:
    """The splits that the copy holds, or the workspace if no copy is given."""
    dataset = named(name)
    with _parts(dataset, copy) as parts:
        return [split for split in dataset.splits if split in parts]


def load(name: str, split: str, *, copy: Path | Sequence[Path] | None = None) -> list[Post]:
    """A split's posts with their gold labels, from the workspace or straight from a copy."""
    return _load(named(name), split, split, copy)


def load_extra_labels(
    name: str, labels: Literal["claim", "harm"], split: str, copy: Path | Sequence[Path] | None = None
) -> list[Post]:
    """CheckThat! 2022 tweets whose `check_worthy` says "makes a claim" (task 1B) or "is harmful" (1C)."""
    if not name.startswith("checkthat2022") or labels not in ("claim", "harm"):
        raise InputError(
            f"{name} has no {labels!r} labels. Only the checkthat2022 sets have extra ones: claim and harm."
        )
    return _load(named(name), split, f"{labels}-{split}", copy)


def recognise(path: Path) -> list[str]:
    """The sets of which this folder or archive holds a whole copy, going by its files' names."""
    with copies.opened([path], reduce(operator.or_, (layout.wanted for layout in LAYOUTS.values()))) as copy:
        return [
            name
            for name, dataset in CATALOG.items()
            if LAYOUTS[name].find(copy).keys() >= set(dataset.required_splits)
        ]


def _load(dataset: Dataset, split: str, part: str, copy: Path | Sequence[Path] | None) -> list[Post]:
    name = dataset.name
    if split not in dataset.splits:
        raise InputError(f"{name} has no split called {split!r}. Choose one of: {', '.join(dataset.splits)}.")
    with _parts(dataset, copy) as parts:
        if part in parts:
            return _checked(dataset, part, parts[part])
    if copy is not None:
        raise _not_in_copy(dataset, [part], copy)
    lacking = f"The {part} split of {dataset.title}" if parts else dataset.title
    raise InputError(
        f"{lacking} is not in the workspace. Run `chtrumor datasets download {name}`, "
        f"or `chtrumor datasets add {name} PATH` if you have a copy."
    )


@contextmanager
def _parts(dataset: Dataset, copy: Path | Sequence[Path] | None) -> Iterator[Parts]:
    if copy is None:
        yield {part: partial(storage.read, dataset.name, part) for part in storage.stored_parts(dataset.name)}
    else:
        layout = LAYOUTS[dataset.name]
        with copies.opened(_as_paths(copy), layout.wanted) as found:
            yield layout.find(found)


def _checked(dataset: Dataset, part: str, read: Callable[[], list[Post]]) -> list[Post]:
    posts = read()
    if not dataset.labelled:
        is_labelled = bool(posts)
    elif dataset.has_threads:
        is_labelled = any(post.veracity or post.stance for post in posts)
    else:
        is_labelled = bool(posts) and all(post.check_worthy is not None for post in posts)
    if not is_labelled:
        raise InputError(
            f"Gold labels are missing from the {part} split of this copy of {dataset.title}. "
            f"Use the published files: {LAYOUTS[dataset.name].needs}."
        )
    return posts


def _not_in_copy(dataset: Dataset, parts: Sequence[str], copy: Path | Sequence[Path]) -> InputError:
    is_absent = tuple(parts) == dataset.required_splits
    what = dataset.title if is_absent else f"the {' or '.join(parts)} split of {dataset.title}"
    where = ", ".join(map(str, _as_paths(copy)))
    return InputError(f"Did not find {what} in {where}. A whole copy has {LAYOUTS[dataset.name].needs}.")


def _as_paths(copy: Path | Sequence[Path]) -> list[Path]:
    return [Path(copy)] if isinstance(copy, str | Path) else [Path(path) for path in copy]
