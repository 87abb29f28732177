"""Keeps a score's further outputs in one column, and adds its sentence and whether it is provisional."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("scores", sa.Column("outputs", sa.JSON()))
    op.add_column("scores", sa.Column("sentence_start", sa.Integer()))
    op.add_column("scores", sa.Column("sentence_end", sa.Integer()))
    op.add_column("scores", sa.Column("provisional", sa.Boolean(), nullable=False, server_default=sa.false()))
    # SQLite's JSON functions keep only 15 digits of a number.
    if op.get_bind().engine.name == "sqlite":
        claim, harm = (
            f"iif({name} IS NULL, NULL, json(printf('%!.17g', {name})))" for name in ("claim", "harm")
        )
        outputs = f"json_object('claim', {claim}, 'harm', {harm})"
    else:
        outputs = "json_build_object('claim', claim, 'harm', harm)"
    op.execute(sa.text(f"UPDATE scores SET outputs = {outputs} WHERE claim IS NOT NULL OR harm IS NOT NULL"))
    op.drop_column("scores", "claim")
    op.drop_column("scores", "harm")
    provisional = sa.column("provisional", sa.Boolean()) == sa.true()
    op.create_index(
        "ix_scores_provisional",
        "scores",
        ["model_id", "score"],
        sqlite_where=provisional,
        postgresql_where=provisional,
    )
