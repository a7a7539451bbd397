"""Finds violations and past repairs: in dumps, on a live wiki and in edit history."""
