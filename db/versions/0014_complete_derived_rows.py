"""Rebuilds each stream's sources and counts, and gives every stored reading an `abstention`.

A release from before schema 0012 could write to a newer database without updating `sources` and `tallies`.
Readings from before schema 0009 have no `abstention`, and had no verdict only when they had no replies.
"""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

_SOURCES = """
INSERT INTO sources (position, stream_id, post_id, created_at, language)
SELECT firsts.position, firsts.stream_id, posts.id, posts.created_at, posts.language
FROM (
    SELECT min(memberships.position) AS position, memberships.stream_id, member.thread_id
    FROM memberships JOIN posts AS member ON member.id = memberships.post_id
    GROUP BY memberships.stream_id, member.thread_id
) AS firsts JOIN posts ON posts.id = firsts.thread_id
"""
_TALLIES = """
INSERT INTO tallies (stream_id, kind, name, total)
SELECT stream_id, 'posts', '', count(*) FROM memberships GROUP BY stream_id
UNION ALL
SELECT stream_id, 'sources', coalesce(language, ''), count(*) FROM sources
GROUP BY stream_id, coalesce(language, '')
UNION ALL
SELECT stream_id, 'scored', model_id, count(*) FROM sources JOIN scores ON scores.post_id = sources.post_id
GROUP BY stream_id, model_id
"""


def upgrade() -> None:
    for statement in ("DELETE FROM sources", _SOURCES, "DELETE FROM tallies", _TALLIES):
        op.execute(statement)
    _add_abstentions("readings", ("thread_id", "model_id"))
    _add_abstentions("cases", ("id",))


def _add_abstentions(name: str, keys: tuple[str, ...]) -> None:
    table = sa.table(name, *map(sa.column, keys), sa.column("reading", sa.JSON()))
    lacking = ~sa.cast(table.c.reading, sa.Text()).contains('"abstention":')
    connection = op.get_bind()
    for key in connection.execute(sa.select(*(table.c[key] for key in keys)).where(lacking)).mappings().all():
        is_row = sa.and_(*(table.c[column] == value for column, value in key.items()))
        reading = connection.execute(sa.select(table.c.reading).where(is_row)).scalar_one()
        abstention = None if reading["verdict"] else "no replies"
        connection.execute(table.update().where(is_row).values(reading=reading | {"abstention": abstention}))
