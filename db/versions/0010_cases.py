"""Case studies, each with its own copy of the thread."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "cases",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("by", sa.Text(), nullable=False),
        sa.Column("taken_at", sa.DateTime(), nullable=False),
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("model_id", sa.Text(), nullable=False),
        sa.Column("reader", sa.JSON(), nullable=False),
        sa.Column("findings", sa.JSON(), nullable=False),
        sa.Column("reading", sa.JSON(), nullable=False),
        sa.Column("study", sa.JSON()),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_cases")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_cases_thread_id"), "cases", ["thread_id"])
    op.create_table(
        "case_posts",
        sa.Column("case_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime()),
        sa.Column("author", sa.Text()),
        sa.Column("parent_id", sa.Text()),
        sa.Column("conversation_id", sa.Text()),
        sa.Column("url", sa.Text()),
        sa.Column("quoted_text", sa.Text()),
        sa.Column("has_media", sa.Boolean(), nullable=False),
        sa.Column("cut_off", sa.Boolean(), nullable=False),
        sa.Column("invented", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["case_id"], ["cases.id"], name=op.f("fk_case_posts_case_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["id"], ["posts.id"], name=op.f("fk_case_posts_id")),
        sa.PrimaryKeyConstraint("case_id", "position", name=op.f("pk_case_posts")),
    )
    op.create_index(op.f("ix_case_posts_id"), "case_posts", ["id"])
