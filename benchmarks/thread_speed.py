"""How the thread model's time and memory grow with a thread, and how it compares with the paper's settings.

python benchmarks/thread_speed.py [--model NAME]

The threads are made of real replies from SemEval-2017, none repeated. Loading is not counted. The network at
the paper's settings is untrained: only its time is used.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import replace

import torch

from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.models.threads.model import ThreadModel
from chtrumor_core.models.threads.network import CoupledHierarchicalTransformer
from chtrumor_core.models.threads.presets import PAPER
from chtrumor_core.progress import silent
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes.corpus import gather
from chtrumor_core.records.posts import Thread


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main(name: str | None) -> None:
    (corpus,) = gather(["semeval2017"], (), ReadReport(), silent, threads=True)
    unused = iter({post.text: post for post in corpus.train}.values())

    def thread(posts: int) -> Thread:
        return Thread(tuple(replace(next(unused), parent_id=None) for _ in range(posts)))

    model = ThreadModel(find_model(ModelKind.THREAD, name))
    warm_up, hundred, short, long = map(thread, (20, 100, 201, 2001))
    model.read(warm_up)
    first, again = (seconds(lambda: model.read(hundred)) for _ in range(2))
    short_time, long_time = seconds(lambda: model.read(short)), seconds(lambda: model.read(long))
    print(f"200 replies: {short_time:.2f} s")
    print(f"2,000 replies: {long_time:.2f} s, {long_time / short_time:.1f} times as long")
    print(f"Testing their attention: {seconds(lambda: model.study(long)):.1f} s")
    print(f"Peak memory: {peak_megabytes():,.0f} MB")

    network = CoupledHierarchicalTransformer(PAPER).eval()
    with torch.no_grad():
        network(network.encode(warm_up))
        paper = seconds(lambda: network(network.encode(hundred)))
    print(f"100 posts: {first:.2f} s, and {again:.3f} s the second time")
    print(f"At the paper's settings: {paper:.2f} s, {paper / first:.1f} times as long")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="by default, the one in use")
    main(parser.parse_args().model)
