"""Pair precision and recall of story grouping. docs/models/stories.md gives the results.

python benchmarks/stories.py DATA [--dev]

DATA holds pheme/PHEME_veracity.tar.gz, qazvinian2011/, factchecktweet/ and covidsenti/tweets.csv.gz.
Settings are chosen with --dev.
"""

import argparse
import csv
import gzip
import json
import random
import tarfile
import time
from collections import Counter, defaultdict
from itertools import combinations, islice
from pathlib import Path

import numpy as np

from chtrumor_core.paths import SAMPLE
from chtrumor_core.readers import read_posts
from chtrumor_core.records.posts import Post, content_id
from chtrumor_core.records.stories import GroupedPost

TESTS = Path(__file__).with_name("story-tests")
_TWEETS_PER_RUMOUR = 40
_RESAMPLINGS = 1000
_COVID_TWEETS, _PAIRS_JUDGED = 1400, 60

Stream = list[tuple[str, str]]  # each post's text and its true story


def _table(lines) -> list[dict[str, str]]:
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def written(data: Path, split: str) -> Stream:
    lines = (TESTS / f"written-{split}.tsv").read_text(encoding="utf-8").splitlines()
    return [(row["text"], row["story"]) for row in _table(lines)]


def pheme(data: Path, split: str) -> Stream:
    """Source tweets of two events, with model-labelled stories."""
    rows = _table((TESTS / "pheme.tsv").read_text(encoding="utf-8").splitlines())
    stories = {row["id"]: row["story"] for row in rows if row["split"] == split}
    with tarfile.open(data / "pheme/PHEME_veracity.tar.gz", "r|gz") as archive:
        return [
            (json.load(archive.extractfile(file))["text"], stories[Path(file.name).stem])
            for file in archive
            if "source-tweet" in file.name and Path(file.name).stem in stories
        ]


def qazvinian(data: Path, split: str) -> Stream:
    """Tweets that the authors' annotators tied to one of three rumours. The splits share no tweet."""
    stream = []
    for name in ("airfrance.txt", "michelle.txt", "palin.txt.gz"):
        content = (data / "qazvinian2011" / name).read_bytes()
        lines = (gzip.decompress(content) if name.endswith(".gz") else content).decode(errors="replace")
        rows = [line.split("\t") for line in lines.splitlines()]
        texts = sorted({row[2] for row in rows if len(row) == 4 and row[3] != "0"})
        chosen = random.Random(0).sample(texts, 2 * _TWEETS_PER_RUMOUR)[split == "test" :: 2]
        stream += [(text, name) for text in chosen]
    return stream


def factchecktweet(data: Path, split: str) -> Stream:
    """Tweets that one fact-check links to, where there are at least three. The splits share no fact-check."""
    folder, tweets = data / "factchecktweet", defaultdict(list)
    with gzip.open(folder / "FC-EN-Train_Queries.tsv.gz", "rt", encoding="utf-8", newline="") as file:
        texts = dict(csv.reader(file, delimiter="\t"))
    links = [line.split("\t") for line in (folder / "FC-EN-Train_QRELs.tsv").read_text().splitlines()]
    for tweet, check in {link[0]: link[2] for link in links}.items():
        tweets[check].append(texts[tweet])
    checks = sorted(check for check, some in tweets.items() if len(some) >= 3)[split == "test" :: 2]
    return [(text, check) for check in checks for text in tweets[check]]


def sample(data: Path, split: str) -> Stream:
    """The bundled sample, in which most posts are on one subject and yet alone. It has no test part."""
    rows = _table((TESTS / "sample.tsv").read_text(encoding="utf-8").splitlines())
    stories = {row["id"]: row["story"] for row in rows}
    sources = (post for post in read_posts(SAMPLE) if not post.parent_id)
    return [(post.text, stories.get(post.id, post.id)) for post in sources]


STREAMS = (written, pheme, qazvinian, factchecktweet, sample)


def pair_counts(truth: list[str], found: list[str]) -> np.ndarray:
    """(true stories, 3): for each, its posts' pairs that are right, that were found, and that are true."""
    both, found_sizes, true_sizes = Counter(zip(truth, found, strict=True)), Counter(found), Counter(truth)
    counts = defaultdict(lambda: np.zeros(3))
    for story, group in zip(truth, found, strict=True):
        counts[story] += (both[story, group] - 1, found_sizes[group] - 1, true_sizes[story] - 1)
    return np.stack(list(counts.values()))


def described(counts: np.ndarray) -> str:
    """The intervals come from resampling the true stories."""
    picks = np.random.default_rng(0).integers(len(counts), size=(_RESAMPLINGS, len(counts)))
    whole, resampled = counts.sum(0), counts[picks].sum(1)
    figures = []
    for column in (1, 2):
        low, high = np.percentile(resampled[:, 0] / np.maximum(resampled[:, column], 1), [2.5, 97.5])
        figures.append(f"{whole[0] / max(whole[column], 1):.2f} ({low:.2f} to {high:.2f})")
    return " | ".join(figures)


def covidsenti(data: Path, split: str) -> list[Post]:
    """Real tweets on one subject, without true stories."""
    start = _COVID_TWEETS * (split == "test")
    return list(islice(read_posts([data / "covidsenti/tweets.csv.gz"]), start, start + _COVID_TWEETS))


def judged_pairs(grouped: list[GroupedPost]) -> str:
    """Precision among random pairs of different claims in one story. Pairs without a label are printed."""
    rows = _table((TESTS / "covidsenti.tsv").read_text(encoding="utf-8").splitlines())
    labels = {(row["one"], row["other"]): int(row["same"]) for row in rows}
    pairs = [
        (a.post, b.post) for a, b in combinations(grouped, 2) if a.story == b.story and a.claim != b.claim
    ]
    judged = []
    for one, other in random.Random(0).sample(pairs, min(len(pairs), _PAIRS_JUDGED)):
        key = content_id(one.text), content_id(other.text)
        if key in labels:
            judged.append(labels[key])
        else:
            print(*key, repr(one.text), repr(other.text), sep="\t")
    return f"{sum(judged)} of {len(judged)}"


def main() -> None:
    from chtrumor_core import group

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dev", action="store_true")
    arguments = parser.parse_args()
    print("| Stream | Posts | Precision | Recall |")
    for read in STREAMS:
        stream = read(arguments.data, "dev" if arguments.dev else "test")
        random.Random(0).shuffle(stream)
        grouped = group([Post(id=str(number), text=text) for number, (text, _) in enumerate(stream)])
        counts = pair_counts([story for _, story in stream], [one.story for one in grouped])
        print(f"| {read.__name__} | {len(stream)} | {described(counts)} |")
    posts, started = covidsenti(arguments.data, "dev" if arguments.dev else "test"), time.process_time()
    grouped = group(posts)
    seconds = time.process_time() - started
    print(f"| covidsenti | {len(posts)} | {judged_pairs(grouped)} | not measured |")
    claims, stories = {one.claim for one in grouped}, {one.story for one in grouped}
    print(f"{len(claims)} claims and {len(stories)} stories in {seconds:.0f} s")


if __name__ == "__main__":
    main()
