"""What 100,000 fact-checks cost, in CPU time and memory.

    OMP_NUM_THREADS=1 python benchmarks/large_archive.py factchecktweet/vclaims.jsonl.gz

The texts are real headlines in several languages, some used twice. The first 1,000 are embedded and timed,
and the rest reuse those vectors.
"""

import csv
import gzip
import json
import os
import random
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from chtrumor_core.desk.factchecks.archives import import_fact_checks
from chtrumor_core.models.claims.matching.texts import query_for
from chtrumor_core.models.claims.matching.weights import bundled_weights
from chtrumor_core.store import Store
from chtrumor_core.store.factchecks import look_ups
from chtrumor_core.worker.tasks.matching import Matching

SIZE, EMBEDDED, ASKED = 100_000, 1000, 30


@contextmanager
def timed(name: str, times: float = 1) -> Iterator[None]:
    started = time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{name}: {(time.process_time() - started) * times:.3f} s, peak {peak:,.0f} MB", flush=True)


def main(folder: Path) -> None:
    with gzip.open(sys.argv[1], "rt", encoding="utf-8") as file:
        titles = [title for line in file if (title := json.loads(line)["title"])]
    random.Random(0).shuffle(titles)
    with (folder / "checks.csv").open("w", encoding="utf-8", newline="") as out:
        rows = ((title, f"https://example.org/{at}") for at, title in enumerate(islice(cycle(titles), SIZE)))
        csv.writer(out).writerows([("claim", "url"), *rows])
    store = Store.open()
    with timed("Import"):
        import_fact_checks(store, [folder / "checks.csv"])
    worker = Matching(store)
    with timed("Load the models"):
        matcher = worker._matcher()
    with store.reading() as connection:
        checks = look_ups.without_vectors(connection, EMBEDDED)
    with timed("Embed, extrapolated", SIZE / EMBEDDED):
        vectors = [vector.astype("<f2").tobytes() for vector in matcher.embed_checks(list(checks.values()))]
    while checks:
        with store.writing() as connection:
            reused = list(islice(cycle(vectors), len(checks)))
            look_ups.save_vectors(connection, matcher.embedder.id, checks, reused)
            checks = look_ups.without_vectors(connection, 10 * EMBEDDED)
    with timed("Index in memory"):
        index = worker._shelf(False).index
    queries = [query_for(title) for title in titles[:ASKED]]
    with timed("A look-up of a checked claim", 1 / ASKED):
        for query, vector in zip(queries, matcher.embedder.embed(queries), strict=True):
            matcher.match(index, query, vector, bundled_weights(), 5)
    print(f"Database: {sum(file.stat().st_size for file in folder.glob('*.db')) / 1e6:,.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        os.environ["CHTRUMOR_HOME"] = name
        main(Path(name))
