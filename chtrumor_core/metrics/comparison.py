"""Several rankers on the same labelled posts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from chtrumor_core.metrics.ranking import RankingReport, scored_report
from chtrumor_core.metrics.significance import Difference, map_difference
from chtrumor_core.records.predictions import ScoredPost


@dataclass(frozen=True, slots=True)
class Miss:
    scored: ScoredPost
    rank: int


@dataclass(frozen=True, slots=True)
class RankerResult:
    model_id: str
    scored: list[ScoredPost]  # the posts that were measured, which are the same for every ranker
    report: RankingReport
    trained_on: int  # among the labelled posts, whether or not they were left out
    difference: Difference | None  # from the first ranker

    def ranked(self) -> list[ScoredPost]:
        return sorted(self.scored, key=lambda one: -one.score)

    def misses(self) -> tuple[list[Miss], list[Miss]]:
        """The check-worthy posts that were ranked too low, and the others in their places. Worst first."""
        ranked = [Miss(one, rank) for rank, one in enumerate(self.ranked(), 1)]
        top, rest = ranked[: self.report.check_worthy], ranked[self.report.check_worthy :]
        buried = [miss for miss in reversed(rest) if miss.scored.post.check_worthy]
        return buried, [miss for miss in top if not miss.scored.post.check_worthy]


def side_by_side(
    by_model: Mapping[str, Sequence[ScoredPost]], *, include_seen: bool
) -> tuple[list[RankerResult], int]:
    """Compares rankers that have scored the same posts in the same order.

    Posts that any of them was trained on are counted, and left out for all unless `include_seen`.
    """
    seen = [any(one.trained_on for one in scores) for scores in zip(*by_model.values(), strict=True)]
    results: list[RankerResult] = []
    for model_id, every in by_model.items():
        scored = [one for one, is_seen in zip(every, seen, strict=True) if include_seen or not is_seen]
        difference = _difference(results[0].scored, scored) if results else None
        trained_on = sum(one.trained_on for one in every)
        results.append(RankerResult(model_id, scored, scored_report(scored), trained_on, difference))
    return results, sum(seen)


def _difference(baseline: Sequence[ScoredPost], challenger: Sequence[ScoredPost]) -> Difference | None:
    return map_difference(
        [one.score for one in baseline],
        [one.score for one in challenger],
        [bool(one.post.check_worthy) for one in baseline],
        [one.post.topic for one in baseline],
    )
