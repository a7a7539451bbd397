"""The error that users are meant to read."""


class WikimendError(Exception):
    """A failure whose message says what happened and what to do next. It is shown without a traceback."""
