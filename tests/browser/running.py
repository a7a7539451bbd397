"""Starts the real server and a real browser."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright


class Server:
    """`wikimend serve` on a free port, which it keeps when it is started again."""

    def __init__(self, home):
        self.env = {"WIKIMEND_HOME": str(home)}
        self.port = 0

    def start(self):
        self._process = subprocess.Popen(
            [sys.executable, "-m", "wikimend", "serve", "--port", str(self.port)],
            env=os.environ | self.env,
            stderr=subprocess.PIPE,
            text=True,
        )
        first_line = self._process.stderr.readline()
        address = re.search(r"http://[\d.]+:(\d+)", first_line)
        assert address, first_line + self._process.stderr.read()
        self.url, self.port = address[0], int(address[1])

    def stop(self):
        self._process.terminate()
        self._process.communicate(timeout=30)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        if self._process.poll() is None:
            self.stop()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()
