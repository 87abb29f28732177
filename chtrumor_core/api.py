"""The Python API, also importable from `chtrumor_core`. Nothing here touches the workspace's posts."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from chtrumor_core import readers
from chtrumor_core.errors import InputError
from chtrumor_core.factchecks import reading
from chtrumor_core.metrics.ranking import RankingReport, scored_report
from chtrumor_core.metrics.threads import ThreadReport, thread_report
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.progress import Progress, silent
from chtrumor_core.records.conversations import find_threads, labelled_posts, labelled_threads
from chtrumor_core.records.fact_checks import FactCheck, MatchedPost
from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import ScoredPost, ThreadReading
from chtrumor_core.records.stories import GroupedPost

if TYPE_CHECKING:
    from chtrumor_core.models.threads.model import ThreadModel


def read_posts(*paths: str | Path) -> list[Post]:
    """The posts in files, folders or archives. Skipped rows and other faults become Python warnings."""
    report = readers.ReadReport()
    posts = list(readers.read_posts([Path(path) for path in paths], report=report))
    _warn(report)
    return posts


def read_fact_checks(*paths: str | Path) -> list[FactCheck]:
    """The fact-checks in ClaimReview JSON or tables. Skipped ones and other faults become Python warnings."""
    report = readers.ReadReport()
    checks = list(reading.read_fact_checks([Path(path) for path in paths], report=report))
    _warn(report)
    return checks


def _warn(report: readers.ReadReport) -> None:
    skipped = [f"{file}, line {line} was skipped: {reason}." for file, line, reason in report.rejected]
    for message in (*report.warnings, *skipped):
        warnings.warn(message, stacklevel=3)


def rank(
    posts: Iterable[Post], *, model: str | Path | None = None, why: bool = False, progress: Progress = silent
) -> list[ScoredPost]:
    """Best first; equal scores keep their order. `model` is a name or a folder, by default the one in use.

    With `why`, each has the phrases that moved its score most.
    """
    folder = find_model(ModelKind.RANKER, model)
    from chtrumor_core.models.ranker.model import Ranker

    return sorted(Ranker(folder, progress).score(list(posts), progress, why=why), key=lambda one: -one.score)


def read_threads(
    posts: Iterable[Post], *, model: str | Path | None = None, progress: Progress = silent
) -> list[ThreadReading]:
    """A reading of each thread among the posts. Where there is no verdict, `abstention` says why."""
    return _thread_model(model, progress).read_all(find_threads(posts), progress)


def match(
    posts: Iterable[Post], against: Iterable[FactCheck], *, top: int = 5, progress: Progress = silent
) -> list[MatchedPost]:
    """For each post, in order, the `top` fact-checks that it is likeliest to repeat."""
    if top < 1:
        raise InputError(f"top is {top}. Ask for at least one match.")
    if not (checks := list(against)):
        raise InputError("There are no fact-checks to match against. Read some with read_fact_checks(path).")
    from chtrumor_core.models.claims.matching.files import match_posts

    return match_posts(list(posts), checks, top, progress)


def group(posts: Iterable[Post], *, progress: Progress = silent) -> list[GroupedPost]:
    """For each post, in order, the keys of its claim and of its story."""
    from chtrumor_core.models.claims.embedding import Embedder, MultilingualEmbedder
    from chtrumor_core.models.claims.stories.files import group_posts
    from chtrumor_core.models.claims.verifier import Verifier

    models = Embedder(progress), MultilingualEmbedder(progress), Verifier(progress)
    return group_posts(list(posts), *models, progress)


def evaluate_ranker(
    posts: Iterable[Post], *, model: str | Path | None = None, progress: Progress = silent
) -> RankingReport:
    """Against the posts that have a `check_worthy` label."""
    return scored_report(rank(labelled_posts(posts), model=model, progress=progress))


def evaluate_threads(
    posts: Iterable[Post], *, model: str | Path | None = None, progress: Progress = silent
) -> ThreadReport:
    """Against the threads that have `stance` or `veracity` labels."""
    labelled = labelled_threads(posts)
    return thread_report(labelled, _thread_model(model, progress).answers(labelled, progress))


def _thread_model(model: str | Path | None, progress: Progress) -> "ThreadModel":
    folder = find_model(ModelKind.THREAD, model)
    from chtrumor_core.models.threads.model import ThreadModel

    return ThreadModel(folder, progress)
