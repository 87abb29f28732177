"""python -m benchmarks.scale PART FOLDER [--sizes 10000 100000 1000000]

`import` makes the files and the workspaces in FOLDER (3 GB), which the other parts then use.
"""

import argparse
from collections.abc import Mapping
from pathlib import Path

from benchmarks.scale import browsing, importing, posts, queries, soak, uploading, workspaces

COVIDSENTI = Path("../shared/data/covidsenti/tweets.csv.gz")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["import", "queries", "browser", "upload", "soak"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=posts.SIZES)
    parser.add_argument("--texts", type=Path, default=COVIDSENTI)
    parser.add_argument("--minutes", type=int, default=10, help="of the soak, which uses the last size")
    asked = parser.parse_args()
    texts = posts.real_texts(asked.texts)
    files = {size: posts.posts_file(asked.folder, texts, size) for size in asked.sizes}
    homes = {size: asked.folder.resolve() / f"home-{size}" for size in asked.sizes}
    if asked.part == "soak":
        soak.run(homes[asked.sizes[-1]], asked.minutes)
    elif asked.part == "import":
        _table({size: _imported(files[size], home) for size, home in homes.items()})
    elif asked.part == "queries":
        _table({size: _queried(home) for size, home in homes.items()})
    else:
        with browsing.chromium() as browser:
            if asked.part == "upload":
                empty = asked.folder.resolve() / "uploaded"
                _table({size: uploading.timings(browser, file, empty) for size, file in files.items()})
                return
            found = {}
            for size, home in homes.items():
                with browsing.serving(home) as dashboard:
                    found[size] = browsing.timings(browser, f"{dashboard.url}/?stream={workspaces.STREAM}")
            _table(found)
            print(f"A click in a one-button app: {browsing.one_button_click(browser):.3f}")


def _imported(file: Path, home: Path) -> dict[str, float]:
    from chtrumor_core.models.claims.embedding import Embedder

    bare, ours, embedder = importing.of_pandas(file), importing.of_import(file, home), Embedder()
    with workspaces.opened(home) as store:
        workspaces.finish(store, embedder.id, embedder.width)
    return {
        "Import, seconds": ours.seconds,
        "Import, peak MB": ours.megabytes,
        "pandas.to_sql, seconds": bare.seconds,
        "Import / pandas": ours.seconds / bare.seconds,
    }


def _queried(home: Path) -> dict[str, float]:
    with workspaces.opened(home) as store:
        return dict(queries.timings(store))


def _table(by_size: Mapping[int, Mapping[str, float]]) -> None:
    """The last column compares the largest size with the smallest."""
    first, last = by_size[min(by_size)], by_size[max(by_size)]
    print(f"{'':<28}", *(f"{size:>10,}" for size in by_size), "     ratio")
    for name in first:
        cells = (f"{found[name]:>10.3f}" for found in by_size.values())
        print(f"{name:<28}", *cells, f"{last[name] / first[name]:>10.1f}")


if __name__ == "__main__":
    main()
