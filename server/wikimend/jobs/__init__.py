"""Background jobs: rows with a lease, progress and a checkpoint, so that they outlive any process."""
