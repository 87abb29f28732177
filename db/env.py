"""The Alembic environment. chtrumor_core.store.engine.migration runs it, inside a transaction of its own."""

from alembic import context

from chtrumor_core.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True
)
context.run_migrations()
