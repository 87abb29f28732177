"""The project's own grades of check-worthiness, for public posts and for written ones.

assets/training/README.md describes them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from chtrumor_core.datasets.keys import text_key
from chtrumor_core.models.ranker.examples import Labelled
from chtrumor_core.models.text.sentences import Span
from chtrumor_core.paths import ASSETS
from chtrumor_core.recipes.public_texts import rows_of
from chtrumor_core.records.posts import Post

FOLDER = ASSETS / "training" / "ranker"
CHECK_WORTHY_GRADE = 4

_TARGETS = (0.0, 0.03, 0.12, 0.45, 0.85, 1.0)  # by grade
_MAKES_A_CLAIM = {0: 0.0, 2: 0.9, 3: 1.0, 4: 1.0, 5: 1.0}  # grade 1 may or may not
_DEV_TOPICS = ("school", "bank", "celebr", "religio")
_DEV_PER_CENT = 8
_PEOPLES_SHARE = 0.7


@dataclass(frozen=True, slots=True)
class Graded:
    post: Post
    grade: int
    may_harm: bool
    is_dev: bool
    claim: Span | None = None  # in a long written post; empty if it has none

    @property
    def target(self) -> float:
        return _TARGETS[self.grade]

    def labels(self) -> dict[str, Labelled]:
        """Returns the post's targets, by the name of the output that each one teaches."""
        targets = {
            "graded": self.target,
            "graded:harm": float(self.may_harm),
            "graded:claim": _MAKES_A_CLAIM.get(self.grade),
        }
        if self.claim:  # the other sentences may make harmless claims
            del targets["graded:claim"]
        return {
            name: Labelled(self.post, one, claim=self.claim)
            for name, one in targets.items()
            if one is not None
        }


def _graded(post: Post, grade: str, is_dev: bool, claim: Span | None = None) -> Graded:
    number = int(grade[0])
    post = replace(post, check_worthy=number >= CHECK_WORTHY_GRADE)
    return Graded(post, number, grade.endswith("h"), is_dev, claim)


def keyed(post: Post) -> Post:
    """Takes the post out of its thread. Its key becomes its id, so that copies in several sets are one."""
    return replace(post, id=text_key(post.text), parent_id=None, conversation_id=None, topic=None)


def real_posts(files: Iterable[Path], posts: Iterable[Post]) -> list[Graded]:
    """The posts that the files grade. Files named dev-* are dev data, as are a few posts of the others."""
    grades = {row["key"]: (row["grade"], file.name) for file in files for row in rows_of(file)}
    found: dict[str, Graded] = {}
    for post in posts:
        if (key := text_key(post.text)) in grades and key not in found:
            grade, name = grades[key]
            is_drawn = not name.startswith("checkthat") and int(key[:6], 16) % 100 < _DEV_PER_CENT
            found[key] = _graded(keyed(post), grade, name.startswith("dev-") or is_drawn)
    return list(found.values())


def written_posts(files: Iterable[Path]) -> Iterator[Graded]:
    """In a long post, [[ and ]] mark the claim."""
    for file in files:
        for row in rows_of(file):
            marked = row["text"]
            claim = max(0, marked.find("[[")), max(0, marked.find("]]") - 2)
            text = marked.replace("[[", "").replace("]]", "")
            post = Post(id=text_key(text), text=text, language=row["language"], invented=True)
            is_dev = any(topic in row["topic"] for topic in _DEV_TOPICS)
            yield _graded(post, row["grade"], is_dev, claim if "long" in file.name else None)


def combined(graded: Sequence[Labelled], by_people: Iterable[Labelled]) -> list[Labelled]:
    """One target for every post: mostly people's labels where there are any, and otherwise its grade."""
    theirs: dict[str, list[Labelled]] = defaultdict(list)
    for one in by_people:
        theirs[one.post.id].append(one)
    ours: Mapping[str, Labelled] = {one.post.id: one for one in graded}
    mixed = dict(ours)
    for post_id, labels in theirs.items():
        target = fmean(one.target for one in labels)
        grade = ours[post_id].target if post_id in ours else 0.1 + 0.4 * target  # about their mean grades
        mixed[post_id] = replace(labels[0], target=_PEOPLES_SHARE * target + (1 - _PEOPLES_SHARE) * grade)
    return list(mixed.values())
