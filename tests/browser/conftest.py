import pytest
from playwright.sync_api import expect

from tests.browser.running import chromium

expect.set_options(timeout=20_000)


# Not for the whole session: Playwright's event loop would be in the way of other tests that use asyncio.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    """Fails the test on a script error, or on anything that the content security policy blocks."""
    page = browser.new_page(viewport={"width": 1360, "height": 900})
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "console", lambda message: "Content Security Policy" in message.text and faults.append(message.text)
    )
    yield page
    page.close()
    assert faults == []
