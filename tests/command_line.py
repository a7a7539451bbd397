"""Runs the installed `wikimend` command as a user would."""

import os
import subprocess
import sys


def wikimend(*arguments, env=None, check=True, timeout=900):
    result = subprocess.run(
        [sys.executable, "-m", "wikimend", *map(str, arguments)],
        env={**os.environ, **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )
    if check:
        assert result.returncode == 0, result.stderr
    return result
