"""Scans of JSON dumps: load them into a local store, then check the store."""
