"""The schema as it is today. Every change to it needs a migration in db/versions."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    true,
)


class UtcTime(TypeDecorator[datetime]):
    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


# SQLite can alter only constraints that have a name.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

posts = Table(
    "posts",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("thread_id", Text, nullable=False, index=True),  # its own id, unless it is under another post
    Column("text", Text, nullable=False),
    Column("created_at", UtcTime),
    Column("author", Text),
    Column("parent_id", Text, index=True),
    Column("conversation_id", Text, index=True),
    Column("topic", Text),
    Column("url", Text),
    Column("language", Text),
    Column("raw_text", Text),
    Column("quoted_text", Text),
    Column("has_media", Boolean, nullable=False),
    Column("links", JSON, nullable=False),
    Column("reposts", BigInteger),
    Column("likes", BigInteger),
    Column("followers", BigInteger),
    Column("cut_off", Boolean, nullable=False),
    Column("invented", Boolean, nullable=False),
    Column("context", Boolean, nullable=False),
    Column("unscored", Boolean, nullable=False),  # see predictions/backlog.py
    Column("ungrouped", Boolean, nullable=False, server_default=true()),  # see claims/grouping.py
    Column("namespace", Text, nullable=False, server_default="file:1"),  # see records/identity.py
    Column("row_key", BigInteger),  # finds a post whose id has a suffix
    Column("forwarded_from", Text),
    Column("picture", Text),  # an export can name one that this workspace lacks
    Column("picture_text", Text),
    Index(None, "unscored", "number"),
    Index(None, "ungrouped", "unscored", "number"),
    Index(None, "namespace", "row_key"),
)
_HAS_ROW_KEY = posts.c.row_key.is_not(None)
Index("ix_posts_row_key", posts.c.row_key, sqlite_where=_HAS_ROW_KEY, postgresql_where=_HAS_ROW_KEY)
_HAS_PICTURE = posts.c.picture.is_not(None)
Index("ix_posts_picture", posts.c.picture, sqlite_where=_HAS_PICTURE, postgresql_where=_HAS_PICTURE)

# The numbers that files' namespaces have taken. A number is never used again.
file_namespaces = Table(
    "file_namespaces", metadata, Column("number", Integer, primary_key=True, autoincrement=False)
)

streams = Table(
    "streams",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("created_at", UtcTime, nullable=False),
    sqlite_autoincrement=True,
)

memberships = Table(
    "memberships",
    metadata,
    Column("position", Integer, primary_key=True),  # import order, which breaks ties between scores
    Column("stream_id", ForeignKey("streams.id", ondelete="CASCADE"), nullable=False),
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), nullable=False, index=True),
    UniqueConstraint("stream_id", "post_id"),
    Index(None, "stream_id", "position"),
    sqlite_autoincrement=True,
)

# Only threads that have replies.
threads = Table(
    "threads",
    metadata,
    Column("id", ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True),
    Column("replies", Integer, nullable=False),
    Column("fingerprint", Text, nullable=False),
    Column("wanted_at", UtcTime),  # when someone last waited for its analysis
    Column("unread", Boolean, nullable=False),  # see predictions/backlog.py
    Index(None, "unread", "wanted_at"),
)

scores = Table(
    "scores",
    metadata,
    Column("number", Integer, primary_key=True),  # lets a page hold its list still while scoring goes on
    Column("model_id", Text, nullable=False),
    Column("post_id", ForeignKey("posts.id", ondelete="CASCADE"), nullable=False),
    Column("score", Float, nullable=False),
    Column("trained_on", Boolean, nullable=False),
    Column("cant_judge", Text),
    Column("phrases", JSON),  # [start, end, contribution] each
    Column("outputs", JSON(none_as_null=True)),  # by name; see records/outputs.py
    Column("sentence_start", Integer),
    Column("sentence_end", Integer),
    Column("provisional", Boolean, nullable=False, server_default=false()),  # see worker/tasks/scoring.py
    UniqueConstraint("post_id", "model_id"),
    Index(None, "model_id", "score"),
    sqlite_autoincrement=True,
)
IS_PROVISIONAL = scores.c.provisional == true()
Index(
    "ix_scores_provisional",
    scores.c.model_id,
    scores.c.score,
    sqlite_where=IS_PROVISIONAL,
    postgresql_where=IS_PROVISIONAL,
)

readings = Table(
    "readings",
    metadata,
    Column("thread_id", ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True),
    Column("model_id", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("reading", JSON, nullable=False),
)

# Triggers refuse to change any row, or to delete a person's.
annotations = Table(
    "annotations",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("post_id", ForeignKey("posts.id"), nullable=False),
    Column("question", Text, nullable=False),
    Column("value", Text),
    Column("annotator", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("suggestion", Text),
    Column("model_id", Text),
    # Files label the same tweet by different rules, so a file's label holds only in its own stream.
    Column("stream_id", ForeignKey("streams.id", ondelete="CASCADE"), index=True),
    Column("picked_by", Text),
    Column("blind", Boolean, nullable=False, server_default=false()),
    Column("action", Text, index=True, unique=True),  # the browser's id for a key press, which may come twice
    Index(None, "post_id", "question"),
    sqlite_autoincrement=True,
)

# Comments, flags and skips. Triggers refuse to change or delete any row.
remarks = Table(
    "remarks",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("post_id", ForeignKey("posts.id"), nullable=False),
    Column("question", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("comment", Text),
    Column("annotator", Text, nullable=False),
    Column("created_at", UtcTime, nullable=False),
    Column("action", Text, index=True, unique=True),
    Index(None, "post_id", "question"),
    sqlite_autoincrement=True,
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("arguments", JSON, nullable=False),
    Column("state", Text, nullable=False, index=True),
    Column("result", JSON),
    Column("error", Text),
    Column("created_at", UtcTime, nullable=False),
    sqlite_autoincrement=True,
)

# What each of the worker's duties is doing, or why it can't.
activities = Table(
    "activities",
    metadata,
    Column("duty", Text, primary_key=True),
    Column("task", Text),
    Column("done", BigInteger),
    Column("total", BigInteger),
    Column("error", Text),
    Column("updated_at", UtcTime, nullable=False),
)

leases = Table(
    "leases",
    metadata,
    Column("name", Text, primary_key=True),
    Column("holder", Text, nullable=False),
    Column("expires_at", UtcTime, nullable=False),
)
