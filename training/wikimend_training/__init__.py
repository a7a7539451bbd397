"""Training and evaluation of the suggesters."""
