"""Turns accepted repairs into edits: previewed, checked again, saved exactly once, and undone."""
