"""Commands that this package plugs into `wikimend`."""
