"""Starts the real server and a real browser."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

from playwright.sync_api import sync_playwright

from tests.loopback_wiki import LoopbackWiki


class Server:
    """`wikimend serve` on a free port, which it keeps when it is started again.

    Its live wiki is the one given, or else an empty one on loopback.
    """

    def __init__(self, home, wiki=None, sign_in=False):
        self._cleanup = ExitStack()
        wiki = wiki or self._cleanup.enter_context(LoopbackWiki())
        self.env = {"WIKIMEND_HOME": str(home)} | wiki.env()
        self.port = 0
        if sign_in:
            with socket.create_server(("127.0.0.1", 0)) as free:
                self.port = free.getsockname()[1]
            # To a browser, this is another site than the wiki's 127.0.0.1.
            wiki.oauth.public_url = f"http://localhost:{self.port}"
            self.env |= wiki.oauth.env()

    def start(self):
        self._process = subprocess.Popen(
            [sys.executable, "-m", "wikimend", "serve", "--port", str(self.port)],
            env=os.environ | self.env,
            stderr=subprocess.PIPE,
            text=True,
        )
        first_line = self._process.stderr.readline()
        address = re.search(r"http://[\w.]+:(\d+)", first_line)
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
        self._cleanup.close()


def sign_in(page, name):
    """From any page that asks for it, through the loopback wiki's form."""
    page.get_by_role("link", name="Sign in at").click()
    page.get_by_label("Username").fill(name)
    page.get_by_role("button", name="Allow").click()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()
