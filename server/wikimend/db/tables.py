"""All tables. Each module's tables join `Base.metadata` only once it is imported."""

from wikimend.db import accounts, edits, game, schema

metadata = schema.Base.metadata

__all__ = ["accounts", "edits", "game", "metadata"]
