"""A small Wikibase on loopback. tests/live/test_loopback_wiki.py holds it to recordings of a real one."""

from tests.loopback_wiki.server import LoopbackWiki, Reply

__all__ = ["LoopbackWiki", "Reply"]
