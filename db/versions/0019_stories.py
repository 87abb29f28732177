"""Adds stories, which gather claims. The worker puts the claims that exist into stories."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("claims", sa.Column("story_id", sa.Integer()))
    op.add_column("claims", sa.Column("story_turn", sa.Integer()))
    op.add_column("claims", sa.Column("story_name", sa.Text()))
    op.add_column("claims", sa.Column("language", sa.Text()))
    op.create_index("ix_claims_story_id", "claims", ["story_id"])
    op.create_index("ix_claims_story_turn", "claims", ["story_turn"])
    op.create_table(
        "story_vectors",
        sa.Column("number", sa.Integer(), primary_key=True),
        sa.Column(
            "post_id", sa.Text(), sa.ForeignKey("posts.id", ondelete="CASCADE"), nullable=False, unique=True
        ),
        sa.Column("embedder", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("crowding", sa.Float(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "settled_claims",
        sa.Column(
            "claim_id", sa.Integer(), sa.ForeignKey("claims.id"), primary_key=True, autoincrement=False
        ),
        sa.Column("posts", sa.Integer(), nullable=False),
        sa.Column("has_grown", sa.Boolean(), nullable=False),
    )
    op.execute(
        "INSERT INTO settled_claims (claim_id, posts, has_grown) "
        "SELECT claim_id, (SELECT count(*) FROM claim_posts WHERE claim_id = triage_states.claim_id), false "
        "FROM triage_states WHERE status IN ('done', 'dismissed')"
    )
