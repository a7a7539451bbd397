"""One module per command, named after it, with a Click command called `command`.

`wikimend --help` imports them all, so each imports the rest of the product only when it runs.
"""
