"""Files of any size, made from COVIDSenti's texts."""

import csv
import gzip
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

SIZES = (10_000, 100_000, 1_000_000)
COLUMNS = ("id", "created_at", "author", "text", "lang", "retweet_count", "like_count", "parent_id")

_START, _SPAN = datetime(2020, 3, 1, tzinfo=UTC), timedelta(days=30)
_TWITTER_EPOCH_MS = 1_288_834_974_657
_REPLIES, _REPEATS = 0.1, 0.2
_LANGUAGES = {"en": 970, "es": 20, "fr": 9, "cy": 1}


def real_texts(covidsenti: Path) -> list[str]:
    """As published: half are damaged by a wrong encoding, which an import repairs."""
    with gzip.open(covidsenti, "rt", encoding="utf-8", newline="") as file:
        return [row["tweet"] for row in csv.DictReader(file)]


def posts_file(folder: Path, texts: list[str], size: int) -> Path:
    path = folder / f"posts-{size}.csv"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".partial")
        with draft.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(COLUMNS)
            writer.writerows(_rows(texts, size))
        draft.replace(path)
    return path


def _rows(texts: list[str], size: int) -> Iterator[tuple[object, ...]]:
    """Oldest first. Times, authors, languages, counts and who answers whom are invented."""
    chance = random.Random(0)
    ids: list[int] = []
    for number in range(size):
        time = _START + _SPAN * number / size
        ids.append((int(time.timestamp() * 1000) - _TWITTER_EPOCH_MS) << 22 | chance.getrandbits(22))
        is_reply = number and chance.random() < _REPLIES
        yield (
            ids[-1],
            f"{time:%Y-%m-%dT%H:%M:%SZ}",
            f"user{chance.randrange(size // 3 + 1)}",
            _text(chance, texts),
            chance.choices(list(_LANGUAGES), list(_LANGUAGES.values()))[0],
            int(chance.paretovariate(1)) - 1,
            int(chance.paretovariate(0.8)) - 1,
            ids[max(0, number - 1 - int(chance.expovariate(0.01)))] if is_reply else "",
        )


def _text(chance: random.Random, texts: list[str]) -> str:
    """A repeat, mostly of one of a few texts; or the first half of one text and the second of another."""
    if chance.random() < _REPEATS:
        return texts[int(len(texts) ** chance.random()) - 1]
    first, second = chance.choice(texts).split(" "), chance.choice(texts).split(" ")
    return " ".join(first[: len(first) // 2] + second[len(second) // 2 :])
