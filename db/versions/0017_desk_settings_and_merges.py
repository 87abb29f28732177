"""Adds the desk's settings, a verdict's name on the desk's own scale, and what it takes to undo a merge."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("triage_states", sa.Column("rating", sa.Text()))
    op.create_table(
        "desk_settings",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("value", sa.JSON(), nullable=False),
    )
    op.create_table(
        "merges",
        sa.Column(
            "claim_id", sa.Integer(), sa.ForeignKey("claims.id"), primary_key=True, autoincrement=False
        ),
        sa.Column("into_id", sa.Integer(), sa.ForeignKey("claims.id"), nullable=False, index=True),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("post_ids", sa.JSON(), nullable=False),
        sa.Column("followers", sa.JSON(), nullable=False),
    )
