"""Runs `wikimend demo` as a user would."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress


class Demo:
    def __init__(self, home, *options, env=None):
        self.output = ""
        self._process = subprocess.Popen(
            [sys.executable, "-m", "wikimend", "demo", "--port", "0", *options],
            env=os.environ | {"WIKIMEND_HOME": str(home)} | (env or {}),
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def wait_for(self, pattern):
        for line in self._process.stderr:
            self.output += line
            if match := re.search(pattern, line):
                return match[0]
        raise AssertionError(self.output)

    def address(self):
        return self.wait_for(r"http://127\.0\.0\.1:\d+")

    def stop(self, how=signal.SIGINT):
        """As with Ctrl-C in a terminal, the demo's own children get the signal too."""
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, how)
        self.output += self._process.stderr.read()
        self._process.stderr.close()
        self._process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._process.returncode is None:
            self.stop()
