"""The tables of triage, the desk's settings and saved views."""

from sqlalchemy import JSON, Column, ForeignKey, Integer, Table, Text

from chtrumor_core.store.tables import UtcTime, metadata

# Triggers refuse to change or delete any row.
triage_events = Table(
    "triage_events",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("claim_id", ForeignKey("claims.id"), nullable=False, index=True),
    Column("field", Text, nullable=False),
    Column("old", Text),
    Column("new", Text),
    Column("by", Text, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("action", Text, nullable=False, index=True),
    Column("undoes", Text, index=True),
    Column("links", JSON, nullable=False),
    sqlite_autoincrement=True,
)

# Each claim's state after its events. A claim without a row is new.
triage_states = Table(
    "triage_states",
    metadata,
    Column("claim_id", ForeignKey("claims.id"), primary_key=True),
    Column("status", Text, nullable=False, index=True),
    Column("owner", Text),
    Column("harm", Text),
    Column("statement", Text),
    Column("verdict", Text),
    Column("published_url", Text),
    Column("verdict_by", Text),
    Column("verdict_at", UtcTime),
    Column("rating", Text),
)

# What a person's merge moved, so that it can be undone.
merges = Table(
    "merges",
    metadata,
    Column("claim_id", ForeignKey("claims.id"), primary_key=True, autoincrement=False),
    Column("into_id", ForeignKey("claims.id"), nullable=False, index=True),
    Column("action", Text, nullable=False),  # of the merge's triage events
    Column("post_ids", JSON, nullable=False),
    Column("followers", JSON, nullable=False),  # the claims that had been merged into this one before
)

desk_settings = Table(
    "desk_settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

saved_views = Table(
    "saved_views",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("stream_id", ForeignKey("streams.id", ondelete="SET NULL")),
    Column("parameters", JSON, nullable=False),  # as in the Queue's address, less the stream
    Column("by", Text, nullable=False),
    sqlite_autoincrement=True,
)
