"""Property constraints: reading them, checking entities against them, and simulating repairs."""
