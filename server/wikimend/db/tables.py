"""All tables. Each module's tables join `Base.metadata` only once it is imported."""

from wikimend.db import accounts, game, schema

metadata = schema.Base.metadata

__all__ = ["accounts", "game", "metadata"]
