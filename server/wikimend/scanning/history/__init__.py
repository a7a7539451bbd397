"""Mines edit history for past repairs."""
