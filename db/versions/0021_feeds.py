"""Adds feeds of fact-checks, and whether a matched post debunks its claim."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column("matches", sa.Column("debunks", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "feeds",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("hours", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.Column("fetched_at", sa.DateTime()),
        sa.Column("etag", sa.Text()),
        sa.Column("modified", sa.Text()),
        sa.Column("release", sa.Text()),
        sa.Column("outcome", sa.Text()),
        sa.Column("error", sa.Text()),
    )
