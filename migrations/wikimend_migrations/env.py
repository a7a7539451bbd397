"""Alembic's entry point. `wikimend.db.connection` runs it, and hands over the connection."""

from alembic import context

from wikimend.db.tables import metadata

context.configure(
    connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True
)
with context.begin_transaction():
    context.run_migrations()
