"""Readers of edit history: XML exports and dump parts, and the revisions API."""
