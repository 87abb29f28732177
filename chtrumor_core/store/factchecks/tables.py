"""The tables of earlier fact-checks, the matcher's suggestions, and what people made of them."""

from sqlalchemy import (
    Boolean,
    Column,
    Date,
    Float,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from chtrumor_core.store.tables import UtcTime, metadata

fact_checks = Table(
    "fact_checks",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("archive", Text, nullable=False),
    Column("fingerprint", Text, nullable=False),
    Column("id", Text, nullable=False),  # as in its file
    Column("claim", Text, nullable=False),
    Column("title", Text),
    Column("publisher", Text),
    Column("rating", Text),
    Column("url", Text),
    Column("published", Date),
    Column("language", Text),
    Column("invented", Boolean, nullable=False),
    Column("own_claim_id", ForeignKey("claims.id")),  # set on the desk's own finished checks
    Column("withdrawn", Boolean, nullable=False),  # removed, but kept for someone's decision about it
    UniqueConstraint("archive", "fingerprint"),
    sqlite_autoincrement=True,
)

fact_check_vectors = Table(
    "fact_check_vectors",
    metadata,
    Column("edition", Integer, primary_key=True),  # grows with each new or reworded fact-check
    Column("fact_check", ForeignKey("fact_checks.number", ondelete="CASCADE"), nullable=False, unique=True),
    Column("embedder", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),  # little-endian float16
    sqlite_autoincrement=True,
)

# A claim is looked up by the post that stands for it.
look_ups = Table(
    "look_ups",
    metadata,
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True),
    Column("edition", Integer, nullable=False),  # the newest compared with it; 0 to redo them all
    Column("matcher", Text),
    Column("statement", Text),  # the stated claim, which was looked up too
    Column("vector", LargeBinary),
    Column("wanted_at", UtcTime, index=True),  # set while someone waits for it
)

matches = Table(
    "matches",
    metadata,
    Column("post_id", ForeignKey("look_ups.post_id", ondelete="CASCADE"), primary_key=True),
    Column("fact_check", ForeignKey("fact_checks.number", ondelete="CASCADE"), primary_key=True, index=True),
    Column("score", Float, nullable=False),
    Column("likely", Boolean, nullable=False, index=True),  # see models/claims/matching/judging.py
    Column("debunks", Boolean, nullable=False, server_default=false()),
)

# Triggers refuse to change or delete any row.
match_decisions = Table(
    "match_decisions",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("claim_id", ForeignKey("claims.id"), nullable=False, index=True),
    Column("fact_check", ForeignKey("fact_checks.number"), nullable=False, index=True),
    Column("confirmed", Boolean),  # null takes an earlier decision back
    Column("by", Text, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("score", Float),  # the suggestion shown at the time
    sqlite_autoincrement=True,
)

# Each feed fills the archive that has its name.
feeds = Table(
    "feeds",
    metadata,
    Column("name", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("hours", Integer, nullable=False),  # between two fetches
    Column("due_at", UtcTime, nullable=False),
    Column("fetched_at", UtcTime),  # the last time that it succeeded
    Column("etag", Text),
    Column("modified", Text),  # the server's Last-Modified
    Column("release", Text),  # the file of the release that was read last
    Column("outcome", Text),
    Column("error", Text),
)
