"""The database: its tables, and how to connect to it."""
