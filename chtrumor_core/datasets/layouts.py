"""How each set is laid out: which of its files make which split."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from chtrumor_core.datasets import covid_rumor, plain_tables, twitter15_16
from chtrumor_core.datasets.copies import Copy, Wanted
from chtrumor_core.errors import InputError
from chtrumor_core.records.posts import Post, Stance, Veracity

# The parts that a copy holds, each with the function that reads it.
Parts = dict[str, Callable[[], list[Post]]]

_TWEET_DETAILS = ("author", "language", "quoted_text", "has_media", "links", "reposts", "likes", "followers")


@dataclass(frozen=True, slots=True)
class Layout:
    wanted: Wanted
    find: Callable[[Copy], Parts]
    needs: str  # the files of a whole copy, in words


def _read(path: Path) -> list[Post]:
    from chtrumor_core.readers import (  # slow to import, and listing the sets doesn't need it
        ReadOptions,
        read_posts,
    )

    # Whichever CheckThat! 2022 task a file is for, its labels are carried in `check_worthy`.
    columns = {"check_worthy": "class_label"} if path.name.lower().startswith("ct22_") else {}
    return list(read_posts(path, options=ReadOptions(columns=columns)))


def _labelled_tweets(table: Path, tweet_json: Path | None) -> list[Post]:
    """The table's text and label, with the author, reach and media from the tweet's JSON."""
    tweets = {tweet.id: tweet for tweet in _read(tweet_json)} if tweet_json else {}
    return [
        replace(post, **{detail: getattr(tweets[post.id], detail) for detail in _TWEET_DETAILS})
        if post.id in tweets
        else post
        for post in _read(table)
    ]


def _tables(tables: dict[str, str], tweets: dict[str, str], archives: tuple[str, ...], needs: str) -> Layout:
    def find(copy: Copy) -> Parts:
        return {
            part: partial(_labelled_tweets, table, copy.file(tweets[part]) if part in tweets else None)
            for part, name in tables.items()
            if (table := copy.file(name))
        }

    return Layout(Wanted(files=(*tables.values(), *tweets.values()), archives=archives), find, needs)


@dataclass(frozen=True, slots=True)
class _KeyedSplit:
    """A split that is whichever threads its answer keys name."""

    trees: tuple[str, ...]
    stance_key: str
    veracity_key: str


def _labels(key: Path, section: str, label: Callable[[str], Any]) -> dict[str, Any]:
    try:
        content = json.loads(key.read_bytes())
        return {post_id: label(value) for post_id, value in content.get(section, content).items()}
    except (OSError, ValueError, AttributeError) as error:
        raise InputError(f"{key.name} is not the set's answer key ({error}). Download it again.") from error


def _keyed_threads(posts: Callable[[], Sequence[Post]], stance_key: Path, veracity_key: Path) -> list[Post]:
    stances = _labels(stance_key, "subtaskaenglish", Stance)
    veracities = _labels(veracity_key, "subtaskbenglish", Veracity)
    chosen = [
        replace(post, stance=stances.get(post.id), veracity=veracities.get(post.id))
        for post in posts()
        if (post.conversation_id or post.id) in veracities
    ]
    if missing := veracities.keys() - {post.id for post in chosen}:
        raise InputError(
            f"The copy lacks {len(missing)} of the {len(veracities)} threads that {veracity_key.name} names, "
            f"such as {min(missing)}. Unpack or download it again."
        )
    return chosen


def _keyed(splits: dict[str, _KeyedSplit], archives: tuple[str, ...], needs: str) -> Layout:
    def find(copy: Copy) -> Parts:
        read_once = cache(_read)  # train and dev share an archive
        parts: Parts = {}
        for name, split in splits.items():
            tree = copy.tree(*split.trees)
            stances, veracities = copy.file(split.stance_key), copy.file(split.veracity_key)
            if tree and stances and veracities:
                parts[name] = partial(_keyed_threads, partial(read_once, tree), stances, veracities)
        return parts

    keys = tuple(key for split in splits.values() for key in (split.stance_key, split.veracity_key))
    trees = tuple(tree for split in splits.values() for tree in split.trees)
    return Layout(Wanted(keys, trees, archives), find, needs)


_PHEME_TREE = "all-rnr-annotated-threads"


def _find_pheme(copy: Copy) -> Parts:
    tree = copy.tree(_PHEME_TREE)
    return {"all": partial(_read, tree)} if tree else {}


def _find_covid_rumor(copy: Copy) -> Parts:
    table = covid_rumor.find_table(copy)
    return {"all": lambda: [covid_rumor.mend(post) for post in _read(table())]} if table else {}


def _find_twitter15_16(copy: Copy) -> Parts:
    pairs = twitter15_16.find_files(copy)
    return {"all": partial(twitter15_16.read, pairs)} if pairs else {}


def _plain(name: str, archives: tuple[str, ...], needs: str) -> Layout:
    parts = plain_tables.TABLES[name]

    def find(copy: Copy) -> Parts:
        found: Parts = {}
        for part, tables in parts.items():
            files = [(table, path) for table in tables if (path := copy.file(*table.patterns))]
            if len(files) == len(tables):
                found[part] = partial(plain_tables.read, files)
        return found

    patterns = tuple(pattern for tables in parts.values() for table in tables for pattern in table.patterns)
    return Layout(Wanted(files=patterns, archives=archives), find, needs)


_CHECKTHAT_2022_SPLITS = {"train": "train", "dev": "dev", "dev_test": "dev_test", "test": "test_gold"}
_SEMEVAL_TRAIN = ("semeval2017-task8-dataset",)
_RUMOUREVAL_TRAIN = ("rumoureval-2019-training-data", "rumoureval-2019-training-data.zip")

LAYOUTS = {
    "checkthat2020": _tables(
        {"train": "training_v2.tsv", "dev": "dev_v2.tsv", "test": "test-gold.tsv"},
        tweets={"train": "training_v2.json", "dev": "dev_v2.json", "test": "test-input.json"},
        archives=("v2*", "test-input*", "*checkthat*2020*", "clef2020-factchecking-task1*"),
        needs="v2.zip and test-input.zip, or training_v2.tsv, dev_v2.tsv and test-gold.tsv from them",
    ),
    "checkthat2022": _tables(
        {
            prefix + split: f"ct22_english_{task}_{suffix}.tsv"
            for prefix, task in plain_tables.CHECKTHAT_2022_TASKS.items()
            for split, suffix in _CHECKTHAT_2022_SPLITS.items()
        },
        tweets={},
        archives=("ct22_english_1[abc]*", "*checkthat*2022*", "clef2022-checkthat*"),
        needs="CT22_english_1A_checkworthy.zip, or the _train.tsv and _dev.tsv files from it",
    ),
    "semeval2017": _keyed(
        {
            "train": _KeyedSplit(
                _SEMEVAL_TRAIN, "rumoureval-subtaska-train.json", "rumoureval-subtaskb-train.json"
            ),
            "dev": _KeyedSplit(
                _SEMEVAL_TRAIN, "rumoureval-subtaska-dev.json", "rumoureval-subtaskb-dev.json"
            ),
            "test": _KeyedSplit(
                ("semeval2017-task8-test-data", "rumoureval2017-test*"), "subtaska.json", "subtaskb.json"
            ),
        },
        archives=("semeval2017*", "rumoureval2017*"),
        needs="semeval2017-task8-dataset and rumoureval2017-test, packed or unpacked, "
        "with subtaska.json and subtaskb.json",
    ),
    "rumoureval2019": _keyed(
        {
            "train": _KeyedSplit(_RUMOUREVAL_TRAIN, "train-key.json", "train-key.json"),
            "dev": _KeyedSplit(_RUMOUREVAL_TRAIN, "dev-key.json", "dev-key.json"),
            "test": _KeyedSplit(
                ("rumoureval-2019-test-data*",), "final-eval-key.json", "final-eval-key.json"
            ),
        },
        archives=("rumoureval*2019*",),
        needs="rumoureval2019.tar.bz2, or rumoureval-2019-training-data from it, packed or unpacked",
    ),
    "pheme": Layout(
        Wanted(
            trees=(_PHEME_TREE,),
            archives=("pheme*", "6392078*", f"{_PHEME_TREE}*"),
            sole_trees=(_PHEME_TREE,),
        ),
        _find_pheme,
        needs=f"PHEME_veracity.tar.bz2, or the folder {_PHEME_TREE} from it",
    ),
    "covid-rumor": Layout(
        covid_rumor.WANTED,
        _find_covid_rumor,
        needs="the repository's zip, its folder Data/twitter, or the same threads as one threads.csv",
    ),
    "twitter15-16": Layout(
        twitter15_16.WANTED,
        _find_twitter15_16,
        needs="rumdetect2017.zip, or the folders twitter15 and twitter16 from it",
    ),
    "checkthat2022-languages": _plain(
        "checkthat2022-languages",
        archives=("ct22_*_1[abc]*", "*checkthat*2022*", "clef2022-checkthat*"),
        needs="the 1A_checkworthy zip of Arabic, Bulgarian, Dutch, Spanish and Turkish, "
        "or the _train.tsv and _dev.tsv files from them",
    ),
    "checkthat2025": _plain(
        "checkthat2025",
        archives=("checkthat_2025*",),
        needs="dev-eng.csv, dev-spa.csv and the train- files of the eleven other languages of task 2",
    ),
    "claimbuster": _plain("claimbuster", ("claim*",), "crowdsourced.csv and groundtruth.csv"),
    "factchecktweet": _plain("factchecktweet", (), "FC-EN-Train_Queries.tsv and FC-EN-Dev_Queries.tsv"),
    "constraint2021": _plain("constraint2021", (), "Constraint_Train.csv and Constraint_Val.csv"),
    "covidsenti": _plain("covidsenti", ("covidsenti*",), "COVIDSenti.csv"),
    "scitweets": _plain("scitweets", (), "annotations.tsv"),
    "srq": _plain("srq", ("stance_dataset*",), "stance_dataset.json"),
    "qazvinian2011": _plain("qazvinian2011", (), "airfrance.txt, michelle.txt and palin.txt"),
    "reddit-agreement": _plain(
        "reddit-agreement", (), "SubReddit-CovidVaccine.csv and SubReddit-MaskMandate.csv"
    ),
}
