"""The project's own stance labels, for public replies and for written ones.

assets/training/README.md describes them.
"""

import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from chtrumor_core.datasets.keys import text_key
from chtrumor_core.paths import ASSETS
from chtrumor_core.recipes.public_texts import rows_of
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import Post, Stance

FOLDER = ASSETS / "training" / "threads"
_STANCES = {
    "s": Stance.SUPPORT,
    **dict.fromkeys("dm", Stance.DENY),
    "q": Stance.QUERY,
    **dict.fromkeys("bc", Stance.COMMENT),
}


def stances_in(files: Iterable[Path]) -> dict[str, Stance]:
    return {row["key"]: _STANCES[row["stance"]] for file in files for row in rows_of(file)}


def relabelled(posts: Iterable[Post], stances: Mapping[str, Stance]) -> list[Post]:
    """Each post has the stance that its key has, or else none."""
    found = []
    for thread in find_threads(posts):
        source = thread.source
        found.append(replace(source, stance=stances.get(text_key(source.text))))
        found += [replace(one, stance=stances.get(text_key(source.text, one.text))) for one in thread.replies]
    return found


def written_threads(files: Iterable[Path]) -> list[Post]:
    posts = []
    for file in files:
        for row in rows_of(file):
            thread = f"{file.stem}-{row['thread']}"
            post = Post(
                id=f"{thread}-{row['post']}",
                text=row["text"],
                parent_id=f"{thread}-{row['parent']}" if row["parent"] else None,
                conversation_id=f"{thread}-0",
                stance=_STANCES[row["stance"]],
                language=row["language"],
                invented=True,
            )
            posts.append(post)
    return posts


def with_plain_replies(posts: Sequence[Post]) -> list[Post]:
    """Adds replies such as "Not true" under each source that asserts its rumour.

    Other replies change stance with the rumour's wording. Without these, a model learns that all do.
    """
    rows, chance, found = rows_of(FOLDER / "plain-replies.tsv"), random.Random(0), list(posts)
    foreign = [row for row in rows if row["language"] != "en"]
    for source in (post for post in posts if not post.parent_id and post.stance is Stance.SUPPORT):
        in_its_language = [row for row in rows if row["language"] == source.language] or foreign
        found += [
            replace(
                source,
                id=f"{source.id}-plain-{number}",
                parent_id=source.id,
                text=row["text"],
                stance=_STANCES[row["stance"]],
                language=row["language"],
            )
            for number, row in enumerate([*chance.sample(in_its_language, 2), *chance.sample(foreign, 2)])
        ]
    return found
