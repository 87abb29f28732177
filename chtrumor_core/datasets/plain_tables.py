"""The sets that are published as plain tables. Each is declared by its files and a function for one row."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chtrumor_core.errors import InputError
from chtrumor_core.records.posts import Post, Stance, content_id

Row = Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Table:
    names: tuple[str, ...]  # lower-case patterns of the file's name, which may also end in .gz
    posts: Callable[[Row], Sequence[Post]]
    columns: tuple[str, ...] | None = None  # for a file without a header
    quoted: bool = True

    @property
    def patterns(self) -> tuple[str, ...]:
        return tuple(name + ending for name in self.names for ending in ("", ".gz"))

    def rows(self, path: Path) -> Iterator[Row]:
        import pandas as pd  # slow to import, and listing the sets doesn't need it

        options: dict[str, Any] = {"encoding_errors": "replace", "dtype": str}
        if ".json" in path.suffixes:
            frame = pd.read_json(path, lines=True, convert_dates=False, **options | {"dtype": False})
        else:
            frame = pd.read_csv(
                path,
                sep="," if ".csv" in path.suffixes else "\t",
                names=self.columns,
                quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
                keep_default_na=False,
                **options,
            )
        return iter(frame.fillna("").to_dict("records"))


def read(files: Sequence[tuple[Table, Path]]) -> list[Post]:
    """Returns each post once, and leaves out those without text."""
    posts: dict[str, Post] = {}
    for table, path in files:
        try:
            for row in table.rows(path):
                for post in table.posts(row):
                    if post.text:
                        posts.setdefault(post.id, post)
        except (OSError, EOFError, ValueError, KeyError) as error:
            raise InputError(f"{path.name} is damaged or incomplete ({error}). Download it again.") from error
    return list(posts.values())


def _post(text: str, **fields: Any) -> Post:
    from chtrumor_core.readers.repair import repaired  # the readers are slow to import

    text = repaired(text.strip())[0]
    return Post(text=text, **{"id": content_id(text), **fields})


def _reply(source: Post, text: str, stance: Stance | None, **fields: Any) -> Post:
    fields = {"id": content_id(text, source.id), "topic": source.topic, **fields}
    return _post(text, parent_id=source.id, conversation_id=source.id, stance=stance, **fields)


def _checkthat_2022(language: str, code: str, task: str, split: str) -> Table:
    def posts(row: Row) -> list[Post]:
        worthy = row["class_label"] == "1"
        return [
            _post(row["tweet_text"], id=row["tweet_id"], check_worthy=worthy, language=code, topic=language)
        ]

    return Table((f"ct22_{language}_{task}_{split}.tsv",), posts, quoted=False)


CHECKTHAT_2022_LANGUAGES = {
    "arabic": "ar",
    "bulgarian": "bg",
    "dutch": "nl",
    "spanish": "es",
    "turkish": "tr",
}
CHECKTHAT_2022_TASKS = {"": "1a_checkworthy", "claim-": "1b_claim", "harm-": "1c_harmful"}
_CHECKTHAT_2025_LANGUAGES = {
    **{"ara": "ar", "deu": "de", "eng": "en", "fra": "fr", "hi": "hi", "mr": "mr", "msa": "id"},
    **{"pa": "pa", "pol": "pl", "por": "pt", "spa": "es", "ta": "ta", "tha": "th"},
}
_REPEATED_OPENING = 40  # characters


def _checkthat_2025(name: str, code: str) -> Table:
    def posts(row: Row) -> list[Post]:
        return [_post(said_once(row["post"]), check_worthy=True, language=code)]

    split = "dev" if name in ("eng", "spa") else "train"
    return Table((f"{split}-{name}.csv",), posts)


def said_once(text: str) -> str:
    """Many CheckThat! 2025 posts hold their own text three times, and end in the word None."""
    text = re.sub(r"\s*None$", "", text.strip())
    again = text.find(text[:_REPEATED_OPENING], 1)
    return text[:again] if again > 0 else text


def _debate_sentence(row: Row) -> list[Post]:
    return [_post(row["Text"], check_worthy=row["Verdict"] == "1", language="en")]


def _fact_checked_tweet(row: Row) -> list[Post]:
    return [_post(row["iclaim"], check_worthy=True, language="en")]


def _unlabelled(column: str) -> Callable[[Row], list[Post]]:
    return lambda row: [_post(row[column])]


_SRQ_STANCES = {
    **dict.fromkeys(("Explicit_Denial", "Implicit_Denial"), Stance.DENY),
    **dict.fromkeys(("Explicit_Support", "Implicit_Support"), Stance.SUPPORT),
    "Queries": Stance.QUERY,
    "Comment": Stance.COMMENT,
}


def _srq_pair(row: Row) -> list[Post]:
    source = _post(row.get("target_text", ""), id=row["target_id"], topic=row["event"])
    return [source, _reply(source, row["response_text"], _SRQ_STANCES[row["label"]], id=row["response_id"])]


def _reddit_pair(row: Row) -> list[Post]:
    source = _post(row["quote_text"])
    stance = {"0": Stance.DENY, "1": Stance.COMMENT, "2": Stance.SUPPORT}[row["relation"]]
    return [source, _reply(source, row["response_text"], stance)]


_QAZVINIAN_STANCES = {"11": Stance.SUPPORT, "12": Stance.DENY, "13": Stance.QUERY, "14": Stance.COMMENT}
# The set has no source posts, so these statements of its rumours stand in for them.
QAZVINIAN_RUMOURS = {
    "airfrance": "Photos taken inside the Air France plane show the moments before it crashed.",
    "michelle": "Michelle Obama has hired far more staff than any First Lady before her.",
    "palin": "Sarah Palin and her husband Todd are getting divorced.",
}


def _qazvinian(rumour: str, statement: str) -> Table:
    def posts(row: Row) -> list[Post]:
        if row["label"] not in _QAZVINIAN_STANCES:  # the tweet is about something else
            return []
        source = _post(statement, topic=rumour)
        return [source, _reply(source, row["text"], _QAZVINIAN_STANCES[row["label"]], author=row["user"])]

    return Table((f"{rumour}.txt",), posts, columns=("time", "user", "text", "label"), quoted=False)


# A set's name -> each of its parts -> the tables that make the part.
TABLES: dict[str, dict[str, list[Table]]] = {
    "checkthat2022-languages": {
        prefix + split: [
            _checkthat_2022(language, code, task, split)
            for language, code in CHECKTHAT_2022_LANGUAGES.items()
            if language != "spanish" or not prefix  # Spanish has only the first task
        ]
        for prefix, task in CHECKTHAT_2022_TASKS.items()
        for split in ("train", "dev")
    },
    "checkthat2025": {"all": [_checkthat_2025(*language) for language in _CHECKTHAT_2025_LANGUAGES.items()]},
    "claimbuster": {
        "train": [Table(("crowdsourced.csv",), _debate_sentence)],
        "test": [Table(("groundtruth.csv",), _debate_sentence)],
    },
    "factchecktweet": {
        split: [Table((f"fc-en-{split}_queries.tsv",), _fact_checked_tweet)] for split in ("train", "dev")
    },
    "constraint2021": {
        "all": [Table((f"constraint_{split}.csv",), _unlabelled("tweet")) for split in ("train", "val")]
    },
    "covidsenti": {"all": [Table(("covidsenti.csv", "covidsenti/tweets.csv"), _unlabelled("tweet"))]},
    "scitweets": {"all": [Table(("annotations.tsv",), _unlabelled("text"))]},
    "srq": {"all": [Table(("stance_dataset.json",), _srq_pair)]},
    "qazvinian2011": {"all": [_qazvinian(*rumour) for rumour in QAZVINIAN_RUMOURS.items()]},
    "reddit-agreement": {
        "all": [Table((f"subreddit-{forum}.csv",), _reddit_pair) for forum in ("covidvaccine", "maskmandate")]
    },
}
