"""The tables of pinned evidence and of alerts."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text

from chtrumor_core.store.tables import UtcTime, metadata

pins = Table(
    "pins",
    metadata,
    Column("claim_id", ForeignKey("claims.id"), primary_key=True, autoincrement=False),
    Column("key", Text, primary_key=True),
    Column("kind", Text, nullable=False),
    # A post is named and not copied, so that blanking it also blanks the pin.
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), index=True),
    Column("text", Text),
    Column("url", Text),
    Column("by", Text, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("shows_link", Boolean, nullable=False),
    Column("shows_handle", Boolean, nullable=False),
)

alerts = Table(
    "alerts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("view_id", ForeignKey("saved_views.id", ondelete="CASCADE"), nullable=False),
    Column("channel", Text, nullable=False),
    Column("secret", Text, nullable=False),  # the name of the file that holds the address
    Column("dashboard", Text, nullable=False),  # the address that messages link to
    Column("by", Text, nullable=False),
    Column("sent_at", UtcTime),
    Column("error", Text),
    sqlite_autoincrement=True,
)

# The stories that an alert has announced, or that its view held at first. Each is named by one of its claims.
alerted_stories = Table(
    "alerted_stories",
    metadata,
    Column("alert_id", ForeignKey("alerts.id", ondelete="CASCADE"), primary_key=True, autoincrement=False),
    Column("claim_id", ForeignKey("claims.id"), primary_key=True, autoincrement=False),
    Column("posts", Integer, nullable=False),
)
