"""The web app: a JSON API, and the front end that uses it."""
