"""Stores pictures, and the part of a post's text that was read from its picture."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.create_table(
        "pictures",
        sa.Column("id", sa.Text()),
        sa.Column("thumbnail", sa.LargeBinary(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("corrected_by", sa.Text()),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_pictures"),
    )
    op.add_column("posts", sa.Column("picture", sa.Text()))
    op.add_column("posts", sa.Column("picture_text", sa.Text()))
    has_one = sa.column("picture").is_not(None)
    op.create_index("ix_posts_picture", "posts", ["picture"], sqlite_where=has_one, postgresql_where=has_one)
