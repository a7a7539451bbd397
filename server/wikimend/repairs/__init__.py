"""Violations and repairs as triples, which is how models see them."""
