"""Measures rankers on the test sets in ranker-tests/, and on CheckThat! 2022 in other languages.

    python benchmarks/ranker_tests.py --supermarket Corona_NLP_test.csv default fast

It needs the sets covidsenti, srq and checkthat2022-languages in the workspace. No model was trained on these
posts. The grades are model-labelled, and the written posts are on topics that training lacks.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from chtrumor_core import datasets, read_posts
from chtrumor_core.metrics.ranking import ranking_report
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.recipes.graded import Graded, real_posts, written_posts
from chtrumor_core.records.outputs import HARM
from chtrumor_core.records.predictions import ScoredPost

TESTS = Path(__file__).with_name("ranker-tests")
TOP = 30
MOST_PER_LANGUAGE = 600


def graded_sets(supermarket: Path | None) -> Iterator[tuple[str, list[Graded]]]:
    for kind in ("english", "languages", "long"):
        yield f"written, {kind}", list(written_posts([TESTS / f"written-{kind}.tsv"]))
    yield "real, covidsenti", real_posts([TESTS / "covidsenti.tsv"], datasets.load("covidsenti", "all"))
    yield "real, politics", real_posts([TESTS / "politics.tsv"], datasets.load("srq", "all"))
    if supermarket:
        yield "real, supermarket", real_posts([TESTS / "supermarket.tsv"], read_posts(supermarket))


def average_precision(scores: Sequence[float], labels: Sequence[bool]) -> str:
    return str(ranking_report(list(scores), list(labels)).map)


def marks(marked: Sequence[bool], labels: Sequence[bool]) -> str:
    right = sum(mark and label for mark, label in zip(marked, labels, strict=True))
    return f"{sum(marked)} marked, {right} rightly, of {sum(labels)}"


def show(name: str, graded: Sequence[Graded], scored: Sequence[ScoredPost]) -> None:
    pairs = sorted(zip(graded, scored, strict=True), key=lambda pair: -pair[1].score)
    worthy, scores = [bool(one.post.check_worthy) for one, _ in pairs], [its.score for _, its in pairs]
    print(f"{name} ({len(pairs):,}): AP {average_precision(scores, worthy)}")
    print(f"  check-worthy: {marks([bool(its.is_check_worthy) for _, its in pairs], worthy)}")
    print(f"  harm: {marks([HARM in its.marks for _, its in pairs], [one.may_harm for one, _ in pairs])}")
    if name.startswith("real"):
        top = [one.grade for one, _ in pairs[:TOP]]
        print(
            f"  top {TOP}: {sum(g >= 4 for g in top)} of grade 4 or 5, {sum(g >= 3 for g in top)} of 3 to 5"
        )
    if claims := [(one.claim, its.sentence) for one, its in pairs if one.claim and one.claim[1]]:
        found = sum(bool(its and its.start < end and its.end > start) for (start, end), its in claims)
        print(f"  the claim's sentence: found in {found} of {len(claims)}")
    languages = sorted({one.post.language or "" for one in graded}) if name == "written, languages" else ()
    for language in languages:
        own = [
            (its.score, bool(one.post.check_worthy)) for one, its in pairs if one.post.language == language
        ]
        print(f"  {language}: AP {average_precision(*zip(*own, strict=True))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--supermarket", type=Path, help="Kaggle's Corona_NLP_test.csv")
    options = parser.parse_args()
    sets, others = list(graded_sets(options.supermarket)), datasets.load("checkthat2022-languages", "dev")
    for model in options.models:
        print(f"== {model}")
        ranker = Ranker(find_model(ModelKind.RANKER, model))
        for name, graded in sets:
            show(name, graded, ranker.score([one.post for one in graded], why=False))
        for language in sorted({post.language or "" for post in others}):
            posts = [post for post in others if post.language == language][:MOST_PER_LANGUAGE]
            scores = [one.score for one in ranker.score(posts, why=False)]
            found = average_precision(scores, [bool(post.check_worthy) for post in posts])
            print(f"CheckThat! 2022 dev, {language} ({len(posts)}): AP {found}", flush=True)


if __name__ == "__main__":
    main()
