"""Holds a pasted tip while the worker looks at it."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.create_table(
        "tips",
        sa.Column("id", sa.Text()),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.Column("text", sa.Text()),
        sa.Column("picture", sa.LargeBinary()),
        sa.Column("answer", sa.JSON()),
        sa.PrimaryKeyConstraint("id", name="pk_tips"),
    )
