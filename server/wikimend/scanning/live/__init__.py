"""Scans of a live wiki."""
