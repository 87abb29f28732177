"""Whether anything is lost under load or kill -9: `python -m benchmarks.durability [sqlite|postgres]`.

The posts are invented, and the tests' tiny ranker scores them, which writes far more often than a real one.
Any lost label, database error or failed integrity check stops the run.
"""

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from chtrumor_core.desk.backups.backups import back_up
from chtrumor_core.desk.backups.restoring import restore
from chtrumor_core.store import Store
from tests import stress
from tests.postgres import Postgres
from tests.store.schemas import contents
from tests.tiny_models import save_tiny_encoder, train_tiny_models

WRITERS, LABELS, POSTS, KILLS = 8, 500, 100_000, 50


@contextmanager
def workspace(home: Path, server: Postgres | None) -> Iterator[Store]:
    url = server.url(server.new_database()) if server else ""
    os.environ.update(CHTRUMOR_HOME=str(home), CHTRUMOR_DATABASE_URL=url)
    with closing(Store.open()) as store:
        yield store


def measure(folder: Path, server: Postgres | None) -> None:
    train_tiny_models(folder / "crowd", save_tiny_encoder(folder / "encoder"))
    with workspace(folder / "crowd", server) as store:
        run = stress.crowd(
            store, folder, writers=WRITERS, labels=LABELS, posts=POSTS, scorer="score_with_the_ranker"
        )
        percentiles = statistics.quantiles(run.waits, n=100)
        print(
            f"{len(run.waits):,} labels from {WRITERS} processes, all stored once, during an import of "
            f"{POSTS:,} posts ({run.import_seconds:.0f} s, {run.scored_during_import:,} scored meanwhile)\n"
            f"Seconds to save one: median {percentiles[49]:.3f}, 99th percentile {percentiles[98]:.2f}, "
            f"longest {max(run.waits):.2f}"
        )
        started = time.monotonic()
        backup = back_up(folder)
        print(f"Backup: {backup.stat().st_size / 1e6:.0f} MB in {time.monotonic() - started:.0f} s")
        original = contents(store)
    with workspace(folder / "restored", server) as store:
        started = time.monotonic()
        restore(backup)
        seconds = time.monotonic() - started
        assert contents(store) == original
        print(f"Restore: every row equal, in {seconds:.0f} s")
    with workspace(folder / "kills", server) as store:
        acknowledged = stress.kills(store, times=KILLS, within_seconds=1)
        print(f"{KILLS} kills: all {acknowledged:,} acknowledged labels stored")


def main() -> None:
    for engine in sys.argv[1:] or ("sqlite", "postgres"):
        print(engine)
        with tempfile.TemporaryDirectory() as folder:
            if engine == "sqlite":
                measure(Path(folder), None)
            else:
                with closing(Postgres(fsync=True)) as server:
                    measure(Path(folder), server)


if __name__ == "__main__":
    main()
