"""Wikibase: its entities, and the files and APIs that hold them."""
