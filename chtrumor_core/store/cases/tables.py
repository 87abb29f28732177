"""The tables of case studies."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, Table, Text

from chtrumor_core.store.tables import UtcTime, metadata

cases = Table(
    "cases",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("title", Text, nullable=False),
    Column("note", Text, nullable=False),
    Column("by", Text, nullable=False),
    Column("taken_at", UtcTime, nullable=False),
    Column("thread_id", Text, nullable=False, index=True),
    Column("fingerprint", Text, nullable=False),
    Column("model_id", Text, nullable=False),
    Column("reader", JSON, nullable=False),
    Column("findings", JSON, nullable=False),
    Column("reading", JSON, nullable=False),
    Column("study", JSON(none_as_null=True)),
    sqlite_autoincrement=True,
)

# A case holds posts' texts and authors only in this table, so blanking a post changes only this table.
case_posts = Table(
    "case_posts",
    metadata,
    Column("case_id", ForeignKey("cases.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("id", ForeignKey("posts.id"), nullable=False, index=True),
    Column("text", Text, nullable=False),
    Column("created_at", UtcTime),
    Column("author", Text),
    Column("parent_id", Text),
    Column("conversation_id", Text),
    Column("url", Text),
    Column("quoted_text", Text),
    Column("has_media", Boolean, nullable=False),
    Column("cut_off", Boolean, nullable=False),
    Column("invented", Boolean, nullable=False),
)
