"""How fast a ranker trained on CheckThat! 2020 alone learns from 2022's labels, as each queue picks them.

CHTRUMOR_RUNTIME=torch python benchmarks/learning.py --plot assets/pictures/learning.png
python benchmarks/learning.py --tuning    # measures on a part of 2022 train, for choosing settings
"""

import argparse
import os
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
from sklearn.metrics import average_precision_score

from chtrumor_core import datasets
from chtrumor_core.metrics.significance import map_difference
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.models.claims.grouping.wording import Wording
from chtrumor_core.models.learning.lessons import FEWEST
from chtrumor_core.models.ranker.correcting import Corrector, Features
from chtrumor_core.models.ranker.correction import Correction
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.progress import silent
from chtrumor_core.records.posts import Post

# At each count the desk learns and switches, so the next labels are picked by the new model.
COUNTS = (0, 50, 100, 150, 200, 300, 500, 1000)
TARGET_COUNT, TARGET_AP = 300, 0.62
QUEUES = {"Most uncertain": "#0072b2", "Top ranked": "#d55e00", "Random": "#6b7280"}
SHARE_IN_STREAM = 0.8  # each seed draws its own stream, or two of the queues would never vary


def split_posts(*, tuning: bool) -> tuple[list[Post], list[Post]]:
    """Those to pick from, and those to measure on. None is in CheckThat! 2020."""
    for name in ("checkthat2020", "checkthat2022"):
        if not datasets.is_present(name):
            datasets.download(name)
    old = [post for split in ("train", "dev", "test") for post in datasets.load("checkthat2020", split)]
    train, dev = (datasets.without(datasets.load("checkthat2022", split), old) for split in ("train", "dev"))
    pool = datasets.without(train, dev)
    if not tuning:
        return pool, dev
    held_out = [post for post in pool if zlib.crc32(post.id.encode()) % 3 == 0]
    return datasets.without(pool, held_out), held_out


def learning_curve(
    pool: Sequence[Post], known: Features, measured: Features, queue: str, seed: int
) -> list[np.ndarray]:
    """The measured posts' log-odds at each of COUNTS."""
    chance = np.random.default_rng(seed)
    waiting = chance.permutation(len(pool))[: round(SHARE_IN_STREAM * len(pool))]
    picked: list[int] = []
    in_pool, curve = known.log_odds, [measured.log_odds]
    for count in COUNTS[1:]:
        if queue != "Random":
            log_odds = in_pool[waiting]
            waiting = waiting[np.argsort(-log_odds if queue == "Top ranked" else abs(log_odds))]
        new, waiting = np.split(waiting, [count - len(picked)])
        picked += new.tolist()
        labels = [bool(pool[place].check_worthy) for place in picked]
        if min(sum(labels), len(labels) - sum(labels)) < FEWEST:  # the button is still off
            curve.append(curve[-1])
            continue
        claims = [Wording.of(pool[place]).key for place in picked]
        correction, _ = Corrector(known.at(picked), labels, claims, [False] * len(picked)).correction()
        in_pool = in_pool if queue == "Random" else corrected(known, correction)
        curve.append(corrected(measured, correction))
    return curve


def corrected(features: Features, correction: Correction) -> np.ndarray:
    rows = zip(features.log_odds, features.mean_states, features.ngrams, strict=True)
    return np.array([correction.log_odds(old, state[None], 0, ngrams) for old, state, ngrams in rows])


def measure(
    pool: Sequence[Post], dev: Sequence[Post], features: Features, seeds: int
) -> dict[str, np.ndarray]:
    """Each queue's AP, (seeds, counts). `features` are the pool's, then dev's."""
    known, measured = features.at(range(len(pool))), features.at(range(len(pool), len(pool) + len(dev)))
    labels = [bool(post.check_worthy) for post in dev]
    print(
        f"{len(pool):,} posts to pick from; AP on {len(dev)} others, of which {sum(labels)} are check-worthy"
    )
    print(f"| Labels | {' | '.join(map(str, COUNTS))} |\n|{' --- |' * (len(COUNTS) + 1)}")
    found, gains = {}, []
    for queue in QUEUES:
        curves = [learning_curve(pool, known, measured, queue, seed) for seed in range(seeds)]
        found[queue] = ap = np.array(
            [[average_precision_score(labels, s) for s in curve] for curve in curves]
        )
        cells = (f"{column.mean():.3f} ± {column.std(ddof=1):.3f}" for column in ap.T)
        print(f"| {queue} | {' | '.join(cells)} |", flush=True)
        at = COUNTS.index(TARGET_COUNT)
        median = curves[np.argsort(ap[:, at])[seeds // 2]]
        if difference := map_difference(median[0].tolist(), median[at].tolist(), labels):
            gains.append(f"{queue}: the median seed gains {difference.gain} from {TARGET_COUNT} labels")
    print("\n".join(gains))
    return found


def plot(found: dict[str, np.ndarray], path: Path) -> None:
    from playwright.sync_api import sync_playwright

    figure = go.Figure()
    for (queue, colour), dash in zip(QUEUES.items(), ("solid", "dash", "dot"), strict=True):
        ap = found[queue]
        band = [*ap.max(axis=0), *ap.min(axis=0)[::-1]]
        shade = {"fill": "toself", "fillcolor": colour, "opacity": 0.12, "showlegend": False}
        figure.add_scatter(x=[*COUNTS, *COUNTS[::-1]], y=band, mode="none", **shade)
        figure.add_scatter(x=COUNTS, y=ap.mean(axis=0), name=queue, line={"color": colour, "dash": dash})
    target = {"mode": "markers", "marker": {"symbol": "x", "size": 10, "color": "black"}}
    figure.add_scatter(x=[TARGET_COUNT], y=[TARGET_AP], name="Target", **target)
    figure.update_layout(
        template="simple_white",
        title=f"A 2020 ranker learns from later labels: mean and range of {len(ap)} seeds",
        xaxis={"title": "Labels from CheckThat! 2022 train", "tickvals": COUNTS},
        yaxis={"title": "AP on new tweets of 2022 dev", "showgrid": True},
        legend={"x": 0.75, "y": 0.08},
        margin={"t": 50, "r": 20},
        width=800,
        height=420,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium")
        )
        page = browser.new_page(device_scale_factor=2)
        page.set_content(figure.to_html(config={"staticPlot": True}))
        page.locator(".svg-container").screenshot(path=path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    ranker = Ranker(find_model(ModelKind.RANKER, "checkthat2020"))
    to_pick, to_measure = split_posts(tuning=options.tuning)
    readings = ranker.in_steps([*to_pick, *to_measure], silent, "")
    results = measure(to_pick, to_measure, Features.of(readings), options.seeds)
    if options.plot:
        plot(results, options.plot)
