"""The systems that suggest repairs. Inference only."""
