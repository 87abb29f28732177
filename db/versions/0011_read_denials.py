"""Which replies each reading takes for denials, filled in from the readings already stored."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

_READINGS_AT_ONCE = 200


def upgrade() -> None:
    read_denials = op.create_table(
        "read_denials",
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("model_id", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("replies_read", sa.Integer(), nullable=False),
        sa.Column("denying", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["thread_id"], ["posts.id"], name=op.f("fk_read_denials_thread_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("thread_id", "model_id", name=op.f("pk_read_denials")),
    )
    names = ("thread_id", "model_id", "fingerprint")
    readings = sa.table("readings", *map(sa.column, names), sa.column("reading", sa.JSON()))
    connection = op.get_bind()
    with connection.execute(sa.select(readings).execution_options(yield_per=_READINGS_AT_ONCE)) as stored:
        for rows in stored.mappings().partitions():
            counted = [{name: row[name] for name in names} | _denials(row["reading"]) for row in rows]
            connection.execute(read_denials.insert(), counted)


def _denials(reading: dict[str, Any]) -> dict[str, Any]:
    replies = reading["posts"][1:]
    denying = [one["id"] for one in replies if max(one["stance"], key=one["stance"].get) == "deny"]
    return {"replies_read": len(replies), "denying": denying}
