"""Where the marks of the verdict-over-time chart go."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from chtrumor_core.records.posts import Veracity
from chtrumor_core.records.studies import Outcome

WIDTH, HEIGHT = 340, 156
LEFT, RIGHT, TOP, BOTTOM = 36, 226, 8, 116
_LABEL_HEIGHT = 13
_MOST_TICKS = 6
_WORD_WIDTH = 56


@dataclass(frozen=True, slots=True)
class Line:
    veracity: Veracity
    points: str
    last: float  # probability
    label_y: float


@dataclass(frozen=True, slots=True)
class Stretch:
    """A run of replies over which the verdict stayed the same."""

    verdict: Veracity | None
    x: float
    width: float
    first: int  # replies

    @property
    def fits_a_word(self) -> bool:
        return self.width >= _WORD_WIDTH


@dataclass(frozen=True, slots=True)
class Chart:
    lines: list[Line]
    stretches: list[Stretch]
    x_ticks: list[tuple[int, float]]
    y_ticks: list[tuple[float, float]]
    size: tuple[int, int] = WIDTH, HEIGHT
    frame: tuple[int, int, int, int] = LEFT, RIGHT, TOP, BOTTOM


def chart(timeline: Sequence[Outcome]) -> Chart | None:
    if len(timeline) < 2:
        return None
    most = timeline[-1].replies
    xs = [_x(outcome.replies, most) for outcome in timeline]
    label_ys = _spread({veracity: _y(timeline[-1].veracity[veracity]) for veracity in Veracity})
    lines = [
        Line(
            veracity,
            " ".join(f"{x},{_y(one.veracity[veracity])}" for x, one in zip(xs, timeline, strict=True)),
            timeline[-1].veracity[veracity],
            label_ys[veracity],
        )
        for veracity in Veracity
    ]
    steps = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
    step = next(step for step in steps if most // step < _MOST_TICKS)
    x_ticks = [(replies, _x(replies, most)) for replies in range(0, most + 1, step)]
    return Chart(lines, _stretches(timeline, xs), x_ticks, [(share, _y(share)) for share in (0, 0.5, 1)])


def _x(replies: int, most: int) -> float:
    return round(LEFT + (RIGHT - LEFT) * replies / max(most, 1), 1)


def _y(probability: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * probability, 1)


def _spread(wanted: dict[Veracity, float]) -> dict[Veracity, float]:
    """Lifts each label clear of the one below."""
    placed, floor = {}, float(BOTTOM)
    for veracity in sorted(wanted, key=wanted.__getitem__, reverse=True):
        placed[veracity] = min(wanted[veracity], floor)
        floor = placed[veracity] - _LABEL_HEIGHT
    return placed


def _stretches(timeline: Sequence[Outcome], xs: Sequence[float]) -> list[Stretch]:
    edges = [xs[0], *((one + following) / 2 for one, following in pairwise(xs)), xs[-1]]
    found = []
    for verdict, run in groupby(range(len(timeline)), lambda at: timeline[at].verdict):
        places = list(run)
        start, end = edges[places[0]], edges[places[-1] + 1]
        found.append(Stretch(verdict, round(start, 1), round(end - start, 1), timeline[places[0]].replies))
    return found
