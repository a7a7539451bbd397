"""The queue of violations, and what curators decide about them."""
