"""Reports as rows of text, the same in the terminal and on the pages."""

from chtrumor_core.metrics.classification import ClassificationReport
from chtrumor_core.metrics.ranking import RankingReport
from chtrumor_core.metrics.significance import FEWEST_TO_TEST, Difference, McNemar

UNDEFINED = "n/a"
_SIGNIFICANT = 0.05


def figure(value: float | None) -> str:
    return UNDEFINED if value is None else f"{value:.3f}"


def weight(attention: float) -> str:
    if attention >= 0.001:
        return f"{attention:.1%}"
    return f"{attention:.2%}" if attention >= 0.0001 else "<0.01%"


def precision_figure(precision: float | None) -> str:
    return "too few posts" if precision is None else figure(precision)


def ranking_headline(report: RankingReport) -> str:
    """Such as "MAP 0.78 · P@5 1.00 · P@10 0.90 · P@30 0.77 · 140 labelled"."""
    labelled = f"{report.labelled:,} labelled"
    if report.map is None:
        return f"{labelled}, none of them check-worthy, so there is no MAP yet"
    known = {k: precision for k, precision in report.precision_at.items() if precision is not None}
    shown: list[int] = [k for k in (5, 10, 30) if k in known] or [max(known)]
    return " · ".join([f"MAP {report.map.value:.2f}", *(f"P@{k} {known[k]:.2f}" for k in shown), labelled])


def difference_sentence(difference: Difference, baseline: str) -> str:
    gain = difference.gain
    if difference.p_value is None:
        return (
            f"MAP {gain.value:+.3f} against {baseline}. "
            f"A test needs {FEWEST_TO_TEST} check-worthy posts and {FEWEST_TO_TEST} others."
        )
    finding = (
        "Better than"
        if difference.is_better
        else "Worse than"
        if difference.is_worse
        else "Can't be told from"
    )
    interval = f"95% interval {gain.low:+.3f} to {gain.high:+.3f}"
    return f"{finding} {baseline}: MAP {gain.value:+.3f} ({interval}, {p_figure(difference.p_value)})."


def mcnemar_sentence(test: McNemar, task: str, baseline: str) -> str:
    """`baseline` is the test's first model."""
    finding = "Better than" if test.only_second > test.only_first else "Worse than"
    if test.p_value >= _SIGNIFICANT:
        finding = "Can't be told from"
    return (
        f"{finding} {baseline} on {task} accuracy: right on {test.only_second:,} that it missed, "
        f"and wrong on {test.only_first:,} that it got (McNemar's test, {p_figure(test.p_value)})."
    )


def p_figure(p_value: float) -> str:
    return "p < 0.01" if p_value < 0.01 else f"p = {p_value:.2f}"


def class_rows(report: ClassificationReport) -> list[dict[str, str]]:
    return [
        {
            "Class": name,
            "Precision": figure(scores.precision),
            "Recall": figure(scores.recall),
            "F1": figure(scores.f1),
            "Labels": f"{scores.count:,}",
        }
        for name, scores in report.classes.items()
    ]


def trained_on_warning(count: int, total: int, things: str) -> str:
    return (
        f"The model was trained or tuned on {count:,} of these {total:,} {things}, so its figures flatter it."
    )
