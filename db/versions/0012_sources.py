"""Each stream's sources and its running counts, filled in from what is already stored."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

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
    op.create_table(
        "sources",
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("post_id", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=True),
        sa.Column("language", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["stream_id"], ["streams.id"], name=op.f("fk_sources_stream_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["post_id"], ["posts.id"], name=op.f("fk_sources_post_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("position", name=op.f("pk_sources")),
        sa.UniqueConstraint("post_id", "stream_id", name=op.f("uq_sources_post_id_stream_id")),
    )
    op.execute(_SOURCES)
    op.create_index(op.f("ix_sources_stream_id_created_at"), "sources", ["stream_id", "created_at"])
    op.create_index(op.f("ix_sources_stream_id_language"), "sources", ["stream_id", "language"])
    op.create_table(
        "tallies",
        sa.Column("stream_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("total", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["stream_id"], ["streams.id"], name=op.f("fk_tallies_stream_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("stream_id", "kind", "name", name=op.f("pk_tallies")),
    )
    op.execute(_TALLIES)
