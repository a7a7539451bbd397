"""Fetches the web pages behind URLs and external identifiers, and reduces them to facts."""
