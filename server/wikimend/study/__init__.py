"""What the decisions say about the systems: statistics and exports."""
