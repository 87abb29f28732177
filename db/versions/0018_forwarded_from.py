"""Records where a chat's forwarded message came from."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("posts", sa.Column("forwarded_from", sa.Text()))
