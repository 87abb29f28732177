"""The labels that a ranker's recipe trains on, calibrates with and reports on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from chtrumor_core import datasets
from chtrumor_core.datasets.catalog import GRADED_SOURCES
from chtrumor_core.errors import InputError
from chtrumor_core.models.ranker.examples import COMBINED, GRADED, Labelled
from chtrumor_core.models.ranker.presets import RankerPreset
from chtrumor_core.progress import Progress
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes import graded
from chtrumor_core.recipes.corpus import OWN, Corpus, gather, held_out
from chtrumor_core.recipes.public_texts import public_posts
from chtrumor_core.recipes.request import TrainingRequest
from chtrumor_core.recipes.rumours import rumour_corpus
from chtrumor_core.records.posts import Post

_FEWEST_OF_EACH_LABEL = 3
_GRADES_CREDIT = "Model-labelled by the project"


@dataclass(frozen=True, slots=True)
class RankerData:
    corpora: list[Corpus]  # for the card and its results
    sets: dict[str, list[Labelled]]  # by output
    calibration: list[Labelled]
    ungraded: list[Post]  # public posts that a teacher may label


def ranker_data(
    preset: RankerPreset, request: TrainingRequest, report: ReadReport, progress: Progress
) -> RankerData:
    outputs = preset.teachers_sets or preset.settings.outputs
    wanted = [name for name in outputs if name.partition(":")[0] not in (GRADED, COMBINED)]
    corpora = gather(wanted, request.data, report, progress, threads=False)
    _check_labels(corpora)
    sets = {corpus.name: _labelled(corpus.train) for corpus in corpora}
    for name in sets.keys() & {name.removesuffix(":claim") for name in sets if name.endswith(":claim")}:
        # CheckThat! 2022 judged only posts with a claim, so its output would never see small talk.
        judged = {one.post.id for one in sets[name]}
        sets[name] += [one for one in sets[f"{name}:claim"] if not one.target and one.post.id not in judged]
    data = RankerData(corpora, sets, _labelled([p for one in corpora if not one.extra for p in one.dev]), [])
    if preset.added:
        data = _with_rumours(data, preset, request, progress)
    if GRADED in preset.settings.outputs and any(corpus.name != OWN for corpus in corpora):
        data = _with_grades(data, preset, request, report, progress)
    rated = {
        name: [replace(one, rate=preset.rate(name, one.post)) for one in its]
        for name, its in data.sets.items()
    }
    return replace(data, sets=rated)


def _labelled(posts: Sequence[Post]) -> list[Labelled]:
    return [Labelled.of(graded.keyed(post)) for post in posts]


def _check_labels(corpora: Sequence[Corpus]) -> None:
    for corpus in corpora:
        worthy = sum(bool(post.check_worthy) for post in corpus.train)
        others = len(corpus.train) - worthy
        if min(worthy, others) < _FEWEST_OF_EACH_LABEL:
            raise InputError(
                f"{corpus.title}: {worthy} check-worthy posts and {others} others to train on. "
                f"Give at least {_FEWEST_OF_EACH_LABEL} of each, labelled in a check_worthy column."
            )


def _with_rumours(
    data: RankerData, preset: RankerPreset, request: TrainingRequest, progress: Progress
) -> RankerData:
    """The rumour sets' rows join those of the first output."""
    first, *others = data.corpora
    first = replace(first, train=[]) if preset.only_added else first
    known, added = [*held_out(data.corpora), *first.train], []
    for name in preset.added:
        corpus = rumour_corpus(name, request.data, progress)
        added.append(replace(corpus, train=datasets.without(corpus.train, known)))
        known += corpus.train
    pooled = _labelled([post for corpus in (first, *added) for post in corpus.train])
    return replace(data, corpora=[first, *others, *added], sets=data.sets | {first.name: pooled})


def _with_grades(
    data: RankerData, preset: RankerPreset, request: TrainingRequest, report: ReadReport, progress: Progress
) -> RankerData:
    languages = preset.settings.encoder.languages
    sources = dict(public_posts(GRADED_SOURCES, request.data, report, progress))
    public = [post for posts in sources.values() for post in posts]
    real = graded.real_posts(sorted((graded.FOLDER / "labels").glob("*.tsv")), public)
    written = list(graded.written_posts(sorted((graded.FOLDER / "written").glob("*.tsv"))))
    reserved = {graded.keyed(post).id for post in held_out(data.corpora)}
    by_people = {one.post.id for labelled in data.sets.values() for one in labelled}
    sets, corpora, calibration = defaultdict(list, data.sets), list(data.corpora), []
    credits = "; ".join(sorted({datasets.CATALOG[name].credit for name in sources}))
    for name, title, credit, posts in (
        (GRADED, "Graded real posts", f"{_GRADES_CREDIT}. Posts from the sets of {credits}", real),
        ("written", "Written examples", f"Invented, and {_GRADES_CREDIT.lower()}", written),
    ):
        usable = [
            one for one in posts if one.post.id not in reserved and (one.post.language or "en") in languages
        ]
        train = [one for one in usable if not one.is_dev]
        dev = [one for one in usable if one.is_dev and preset.judges(one.post)]
        for one in train:
            for output, labelled in one.labels().items():
                sets[output].append(labelled)
        calibration += [Labelled(one.post, one.target) for one in dev]
        reserved |= {one.post.id for one in usable if one.is_dev}
        corpora.append(
            Corpus(name, title, credit, [one.post for one in train], [one.post for one in dev], [])
        )
    sets = defaultdict(
        list, {name: [one for one in its if one.post.id not in reserved] for name, its in sets.items()}
    )
    corpora = [
        replace(one, train=[p for p in one.train if graded.keyed(p).id not in reserved]) for one in corpora
    ]
    sets[COMBINED] = graded.combined(
        sets[GRADED], (one for name in preset.combined for one in sets.get(name, ()))
    )
    taken = reserved | by_people | {one.post.id for one in real}
    ungraded = (
        {one.id: one for one in map(graded.keyed, public) if one.id not in taken} if preset.teacher else {}
    )
    return RankerData(corpora, dict(sets), calibration, list(ungraded.values()))
