"""Precision and recall of likely matches, and how well debunks are told from repeats.

    python -m benchmarks.verifier.matches DATA [--fit]

`--fit` weighs the retrieval score against the verifier and chooses the threshold, on the dev sets, and writes
both to assets/matcher.json. Without it, the test sets are measured.
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.matching import save, show
from benchmarks.verifier import sources
from benchmarks.verifier.pairs import changed_detail, names_in
from chtrumor_core.datasets.keys import text_key
from chtrumor_core.factchecks.reading import read_fact_checks
from chtrumor_core.metrics.intervals import Estimate, bootstrap
from chtrumor_core.models.claims.matching.files import copies_of_each, index_of
from chtrumor_core.models.claims.matching.judging import Hit, features_of, judge, verify
from chtrumor_core.models.claims.matching.matcher import Matcher
from chtrumor_core.models.claims.matching.texts import query_for
from chtrumor_core.models.claims.matching.weights import Logistic, Weights, bundled_weights
from chtrumor_core.models.claims.verifies import Verifies
from chtrumor_core.progress import silent
from chtrumor_core.records.fact_checks import FactCheck

_PRECISION_WEIGHT = 2  # against recall's 1, in their harmonic mean


@dataclass(frozen=True)
class LookUp:
    post: str
    true: str | None  # the key of its claim, if the archive has that
    claims: list[str]  # as retrieved, best first
    scores: list[float]

    def without_its_claim(self) -> "LookUp":
        kept = [at for at, claim in enumerate(self.claims) if text_key(claim) != self.true]
        return LookUp(self.post, None, [self.claims[at] for at in kept], [self.scores[at] for at in kept])


Cases = list[list[LookUp]]  # the look-ups of one case are resampled together


class Remembering:
    def __init__(self, verifier: Verifies) -> None:
        self._verifier, self.known = verifier, {}

    def read(self, pairs: Sequence[tuple[str, str]]) -> list:
        new = [pair for pair in pairs if pair not in self.known]
        self.known.update(zip(new, self._verifier.read(new), strict=True))
        return [self.known[pair] for pair in pairs]


def retrieved(matcher: Matcher, linked: Sequence[tuple[str, str | None]], archive: Sequence) -> list[LookUp]:
    checks = [FactCheck(id="", claim=one) if isinstance(one, str) else one for one in archive]
    index = index_of(matcher, [same[0] for same in copies_of_each(checks)], silent)
    queries, look_ups = [query_for(post) for post, _ in linked], []
    for query, vector, (_, claim) in zip(queries, matcher.embedder.embed(queries), linked, strict=True):
        hits = matcher.retrieve(index, query, vector, bundled_weights())
        claims = [index.checks[hit.position].claim for hit in hits]
        look_ups.append(LookUp(query, claim and text_key(claim), claims, [hit.score for hit in hits]))
    return look_ups


def all_cases(matcher: Matcher, data: Path, split: str) -> dict[str, Cases]:
    """In each set, half of the look-ups have no right answer."""
    written = sources.written(sources.TESTS / f"written-{split}.tsv")
    archive = [texts["claim"][0] for texts in written]
    cases = {
        "written": [
            retrieved(
                matcher,
                [*((p, claim) for p in texts["repeats"]), *((p, None) for p in texts["other"])],
                archive,
            )
            for texts, claim in zip(written, archive, strict=True)
        ]
    }
    tweets, posts = sources.snopes(data, split), sources.normalised(data, split)
    for name, linked, checks in (
        ("Snopes, or its claim removed", tweets, read_fact_checks([data / "checkthat2020-claims"])),
        ("eight languages, or its claim removed", posts, [claim for _, claim in posts]),
    ):
        cases[name] = [[one, one.without_its_claim()] for one in retrieved(matcher, linked, list(checks))]
    chance, names = random.Random(0), names_in([claim for _, claim in tweets])
    changed = [
        (post, claim, new) for post, claim in tweets if (new := changed_detail(post, claim, names, chance))
    ]
    whole = retrieved(
        matcher, [(post, claim) for post, claim, _ in changed], [claim for _, claim, _ in changed]
    )
    missed = retrieved(matcher, [(post, None) for post, _, _ in changed], [new for _, _, new in changed])
    return cases | {
        "Snopes, or a name or number changed": [list(both) for both in zip(whole, missed, strict=True)]
    }


def counts(verifier: Verifies | None, cases: Cases, weights: Weights) -> np.ndarray:
    """(cases, 3): the likely matches that are right, all likely matches, and the true matches.

    Every likely match of a look-up counts. Without a verifier, the retrieval score decides.
    """
    counted = np.zeros((len(cases), 3))
    for row, case in zip(counted, cases, strict=True):
        for one in case:
            scores = one.scores
            if verifier:
                hits = [Hit(at, score) for at, score in enumerate(scores)]
                checks = [FactCheck(id="", claim=claim) for claim in one.claims]
                scores = [found.score for found in judge(verifier, one.post, hits, checks, weights)]
            likely = {
                text_key(one.claims[at]) for at, score in enumerate(scores) if score >= weights.threshold
            }
            row += (one.true in likely, len(likely), one.true is not None)
    return counted


def figures(counted: np.ndarray) -> list[Estimate | None]:
    """Precision and recall."""
    return [
        bootstrap(lambda drawn, of=of: drawn @ counted[:, 0] / max(1, drawn @ counted[:, of]), len(counted))
        for of in (1, 2)
    ]


def fitted(verifier: Verifies, sets: dict[str, Cases]) -> Weights:
    """Each set weighs the same."""
    rows, right, shares = [], [], []
    for cases in sets.values():
        pairs = {}
        for one in (one for case in cases for one in case):
            features = features_of(verify(verifier, one.post, one.claims, one.scores), one.scores)
            for claim, *row in zip(one.claims, *features.values(), strict=False):
                pairs.setdefault((one.post, claim), (row, text_key(claim) == one.true))
        rows += [row for row, _ in pairs.values()]
        right += [is_right for _, is_right in pairs.values()]
        shares += [100 / len(pairs)] * len(pairs)
    model = LogisticRegression().fit(rows, right, sample_weight=shares)
    slopes = {name: round(float(slope), 4) for name, slope in zip(features, model.coef_[0], strict=True)}
    weights = replace(bundled_weights(), verified=Logistic(round(float(model.intercept_[0]), 4), slopes))

    def merit(candidate: Weights) -> float:
        totals = [counts(verifier, cases, candidate).sum(axis=0) for cases in sets.values()]
        return sum(hits / (_PRECISION_WEIGHT * likely + true) for hits, likely, true in totals)

    return max((replace(weights, threshold=step / 20) for step in range(4, 20)), key=merit)


def report_debunks(verifier: Verifies, data: Path, split: str) -> None:
    written = sources.written(sources.TESTS / f"written-{split}.tsv")
    for role in ("repeats", "debunks"):
        own = [(post, texts["claim"][0]) for texts in written for post in texts[role]]
        for name, linked in (("written", own), ("Qazvinian", sources.stances(data, role, split))):
            readings = verifier.read([(query_for(post), claim) for post, claim in linked])
            show(
                f"{len(linked)} {role} of {name} read as such",
                [one.debunks == (role == "debunks") for one in readings],
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true")
    arguments, matcher = parser.parse_args(), Matcher()
    split, verifier = "dev" if arguments.fit else "test", Remembering(matcher.verifier)
    sets = all_cases(matcher, arguments.data, split)
    if arguments.fit:
        weights, source = fitted(verifier, sets), "the dev sets of benchmarks/verifier/matches.py"
        save("verified", source, {"verified": asdict(weights.verified), "threshold": weights.threshold})
    for name, cases in sets.items():
        print(f"{name}: {sum(map(len, cases))} look-ups; precision, recall")
        print("  retrieval alone:", *figures(counts(None, cases, replace(bundled_weights(), threshold=0.6))))
        print("  with the verifier:", *figures(counts(verifier, cases, bundled_weights())))
    report_debunks(verifier, arguments.data, split)


if __name__ == "__main__":
    main()
