"""Scores suggesters against what editors really did."""
