"""Trains Bass and its variants."""
