"""What a million posts cost on a Ray cluster, extrapolated from a few thousand on two loopback nodes.

python -m benchmarks.cluster TWEETS [--posts 3000] [--only rank|thread]

It counts the CPU time of the command and of every Ray process, which depends far less than the clock does on
what else the machine is doing. A short run is subtracted from a long one, which leaves out the start-up.
For the thread model, the tweets are dealt into made-up threads of the median real size.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil
import pyarrow.parquet

from chtrumor_core.readers import read_posts
from chtrumor_core.records.posts import Post
from tests.ray_cluster import LoopbackCluster
from tests.tiny_models import write_posts

THREAD_POSTS, FILES = 13, 4
FEW = 16 * THREAD_POSTS
JOBS = (("rank", "default"), ("rank", "fast"), ("thread", "default"))


@dataclass
class Cost:
    cpu_seconds: float
    largest_megabytes: float


def measured(*arguments: object) -> Cost:
    """Samples every process that this one started, since Ray's workers end with the job."""
    spent: dict[psutil.Process, float] = {}
    largest = 0

    def sample() -> float:
        nonlocal largest
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                spent[process] = sum(process.cpu_times()[:2])
                largest = max(largest, process.memory_info().rss)
        return sum(spent.values())

    before = sample()
    command = [sys.executable, "-m", "chtrumor_core", *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as log:
        run = subprocess.Popen(command, stdout=log, stderr=log)
        while run.poll() is None:
            time.sleep(0.2)
            sample()
        if run.returncode:
            log.seek(0)
            sys.exit(log.read())
    return Cost(sample() - before, largest / 10**6)


def in_files(folder: Path, posts: list[Post], command: str) -> Path:
    if command == "thread":
        posts = [
            replace(post, parent_id=posts[at - at % THREAD_POSTS].id if at % THREAD_POSTS else None)
            for at, post in enumerate(posts)
        ]
    for part in range(FILES):
        write_posts(folder / f"{part}.jsonl", posts[part::FILES])
    return folder


def chances(path: Path) -> dict[str, float]:
    rows = pyarrow.parquet.read_table(path).to_pylist()
    return {row["id"]: row["score"] if "score" in row else row["veracity"]["false"] for row in rows}


def measure(address: str, folder: Path, posts: list[Post], command: str, model: str) -> str:
    few, all_ = in_files(folder / "few", posts[:FEW], command), in_files(folder / "all", posts, command)
    alone, spread, output = (folder / f"{name}.parquet" for name in ("alone", "spread", "output"))
    measured(command, few, "--model", model, "--importable", "-o", alone)  # it also prepares the encoder
    short = measured(command, few, "--model", model, "--ray", address, "-o", spread)
    long = measured(command, all_, "--model", model, "--ray", address, "-o", output)
    per_post = (long.cpu_seconds - short.cpu_seconds) / (len(posts) - FEW)
    expected, found = chances(alone), chances(spread)
    cells = (
        f"`{command} --model {model}`",
        f"{per_post:.4f}",
        f"{per_post * 10**6 / 3600:.1f}",
        f"{short.cpu_seconds - per_post * FEW:.0f}",
        f"{long.largest_megabytes:.0f}",
        f"{output.stat().st_size / len(posts):.0f}",
        f"{max(abs(found[key] - expected[key]) for key in expected):.0e}",
    )
    return f"| {' | '.join(cells)} |"


def main(tweets: Path, count: int, only: str | None) -> None:
    distinct = list({post.text: post for post in read_posts(tweets)}.values())
    posts = random.Random(0).sample(distinct, count)
    print(
        "| | CPU-seconds a post | Core-hours a million, extrapolated | CPU-seconds to start "
        "| Largest process, MB | Parquet, bytes a post | Largest difference from one process |"
    )
    with tempfile.TemporaryDirectory() as scratch, LoopbackCluster() as cluster:
        os.environ.update(cluster.environment, CHTRUMOR_HOME=scratch, OMP_NUM_THREADS="1")
        cluster.start("head")
        cluster.start("second")
        for command, model in (job for job in JOBS if only in (None, job[0])):
            folder = Path(scratch) / f"{command}-{model}"
            print(measure(cluster.address, folder, posts, command, model), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tweets", type=Path)
    parser.add_argument("--posts", type=int, default=3000)
    parser.add_argument("--only", choices=("rank", "thread"))
    options = parser.parse_args()
    if options.posts < 2 * FEW:
        parser.error(f"--posts must be at least {2 * FEW}.")
    main(options.tweets, options.posts, options.only)
