"""Finds constraint violations in Wikidata and suggests repairs."""
