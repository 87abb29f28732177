"""Gives each post a namespace: its platform where that is certain, and otherwise a file.

Earlier releases kept files apart by a suffix, so each suffix becomes one file's namespace. They also gave
any long number a link to X, so such a link counts only if the post has a detail that X supplies.
"""

import re

import sqlalchemy as sa
from alembic import op

from chtrumor_core.records.identity import row_key
from chtrumor_core.records.posts import Post

revision = "0016"
down_revision = "0015"

_PLATFORMS = """
UPDATE posts SET namespace = CASE
    WHEN id IN (SELECT post_id FROM post_servers)
        THEN 'mastodon:' || (SELECT server FROM post_servers WHERE post_id = posts.id)
    WHEN id LIKE 'at://%' THEN 'bluesky'
    WHEN url LIKE 'https://www.reddit.com/r/%' AND url LIKE '%/' || id || '/%' THEN 'reddit'
    WHEN url LIKE '%twitter.com/%/status%/' || id || '%' THEN 'x'
    WHEN url LIKE '%//x.com/%/status/' || id || '%' AND (
        coalesce(followers, reposts, likes) IS NOT NULL OR language IS NOT NULL
        OR id IN (SELECT post_id FROM fetched_threads)
    ) THEN 'x'
    ELSE namespace END
WHERE NOT invented
"""
_SUFFIX = re.compile(r".+~([2-9]|[1-9][0-9]{1,2})", re.DOTALL)


def upgrade() -> None:
    connection = op.get_bind()
    op.add_column("posts", sa.Column("namespace", sa.Text(), nullable=False, server_default="file:1"))
    op.add_column("posts", sa.Column("row_key", sa.BigInteger()))
    op.execute(sa.text(_PLATFORMS))
    op.drop_table("post_servers")

    numbers = {1} if connection.scalar(sa.text("SELECT number FROM posts LIMIT 1")) else set()
    rows = []
    for post_id, text in connection.execute(sa.text("SELECT id, text FROM posts WHERE id LIKE '%~%'")):
        if found := _SUFFIX.fullmatch(post_id):
            numbers.add(int(found[1]))
            post = Post(id=post_id, text=text, namespace=f"file:{found[1]}")
            rows.append({"id": post_id, "namespace": post.namespace, "key": row_key(post)})
    if rows:
        connection.execute(
            sa.text("UPDATE posts SET namespace = :namespace, row_key = :key WHERE id = :id"), rows
        )
    files = op.create_table(
        "file_namespaces",
        sa.Column("number", sa.Integer(), autoincrement=False),
        sa.PrimaryKeyConstraint("number", name="pk_file_namespaces"),
    )
    op.bulk_insert(files, [{"number": number} for number in sorted(numbers)])
    op.create_index("ix_posts_namespace_row_key", "posts", ["namespace", "row_key"])
    has_key = sa.column("row_key").is_not(None)
    op.create_index("ix_posts_row_key", "posts", ["row_key"], sqlite_where=has_key, postgresql_where=has_key)
