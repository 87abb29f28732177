"""The desk's settings: its name, its address and its rating scale."""

import os
from collections.abc import Sequence
from dataclasses import replace

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.claims.triage import web_address
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.errors import InputError
from chtrumor_core.records.newsroom import Newsroom, Rating
from chtrumor_core.records.triage import Verdict
from chtrumor_core.store import Store
from chtrumor_core.store.claims import newsroom

NEWSROOM_VARIABLE = "CHTRUMOR_NEWSROOM"
MOST_RATINGS = 12
_LONGEST_RATING = 40


def the_newsroom(store: Store) -> Newsroom:
    """Returns the desk's settings. Until someone saves a name, the name comes from the environment."""
    with store.reading() as connection:
        saved = newsroom.read(connection)
    return replace(saved, name=saved.name or os.environ.get(NEWSROOM_VARIABLE, "").strip() or None)


@needs(Right.ORGANISE)
def name_newsroom(store: Store, name: str, url: str) -> None:
    name, address = tidy_name(name, "newsroom"), web_address(url) if url.strip() else None
    with store.writing() as connection:
        newsroom.save(connection, replace(newsroom.read(connection), name=name, url=address))


@needs(Right.ORGANISE)
def set_scale(store: Store, ratings: Sequence[Rating]) -> None:
    """Replaces the rating scale. Checks that are already rated keep their rating."""
    tidied = (replace(one, name=tidy_name(one.name, "rating")) for one in ratings)
    scale = tuple(sorted(tidied, key=lambda one: list(Verdict).index(one.verdict)))
    if not 2 <= len(scale) <= MOST_RATINGS:
        raise InputError(f"A scale has from 2 to {MOST_RATINGS} ratings, and this one has {len(scale)}.")
    if len({one.name.casefold() for one in scale}) < len(scale):
        raise InputError("Two ratings have the same name. Rename one.")
    if any(len(one.name) > _LONGEST_RATING for one in scale):
        raise InputError(f"A rating's name holds up to {_LONGEST_RATING} characters. Shorten it.")
    with store.writing() as connection:
        newsroom.save(connection, replace(newsroom.read(connection), scale=scale))
