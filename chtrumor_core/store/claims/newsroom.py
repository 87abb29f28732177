"""The desk's name, address and rating scale."""

from dataclasses import asdict

from sqlalchemy import Connection, select

from chtrumor_core.records.newsroom import Newsroom, Rating
from chtrumor_core.records.triage import Verdict
from chtrumor_core.store.claims.triage_tables import desk_settings
from chtrumor_core.store.engine.statements import upsert

_SETTING = "newsroom"


def read(connection: Connection) -> Newsroom:
    saved = connection.scalar(select(desk_settings.c.value).where(desk_settings.c.name == _SETTING))
    if saved is None:
        return Newsroom()
    scale = tuple(Rating(one["name"], Verdict(one["verdict"])) for one in saved["scale"])
    return Newsroom(saved["name"], saved["url"], scale)


def save(connection: Connection, newsroom: Newsroom) -> None:
    upsert(connection, desk_settings, [{"name": _SETTING, "value": asdict(newsroom)}])
