"""Alembic's entry point. `wikimend.db.connection` runs it, and hands over the connection."""

from alembic import context

from wikimend.db.schema import Base

context.configure(
    connection=context.config.attributes["connection"], target_metadata=Base.metadata, render_as_batch=True
)
with context.begin_transaction():
    context.run_migrations()
