"""Signing in, roles and the gadget's popup, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import serious_violations
from tests.browser.running import Server, sign_in
from tests.command_line import wikimend
from tests.loopback_wiki import LoopbackWiki, Reply

_WIKI_PAGE = """<!doctype html><title>An item</title>
<script>
window.received = [];
addEventListener('message', (event) => received.push([event.origin, event.data]));
</script>
"""


def with_item_page(wiki):
    page = Reply(200, _WIKI_PAGE, {"Content-Type": "text/html"})
    wiki.intercept = lambda request: page if request.path == "/wiki/Q1" else None
    return wiki


@pytest.fixture(scope="module")
def wiki():
    with LoopbackWiki() as running:
        yield with_item_page(running)


@pytest.fixture(scope="module")
def server(wiki, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("home"), wiki, sign_in=True) as running:
        yield running


def open_popup(page, server, origin):
    with page.expect_popup() as opened:
        page.evaluate("(url) => void window.open(url)", f"{server.url}/connect?origin={origin}")
    return opened.value


def test_signing_in_setting_roles_and_signing_out(page, server, wiki):
    page.goto(f"{server.url}/people")
    page.get_by_role("link", name="Sign in at").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("alert")).to_contain_text("You did not allow")
    assert serious_violations(page) == []

    sign_in(page, "Ada & <b>")
    expect(page.get_by_role("heading", level=1)).to_have_text("You need another role")
    wikimend("roles", "grant", "Ada & <b>", "admin", env=server.env)
    page.reload()
    with page.expect_response("**/roles") as saved:
        page.get_by_role("group", name="Roles of Ada & <b>").get_by_label("Researcher").check()
    assert saved.value.json()["roles"] == ["curator", "researcher", "admin"]
    assert serious_violations(page) == []

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Sign in to wikimend")
    assert page.request.get(f"{server.url}/api/users").status == 401


def test_an_ended_session_is_taken_up_in_another_tab(page, server):
    page.goto(f"{server.url}/sign-in?next=/sign-in")
    sign_in(page, "Bea")
    expect(page.get_by_text("You are signed in as Bea")).to_be_visible()
    page.context.clear_cookies()
    page.get_by_role("link", name="Go to the queue").click()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in again").click()
    opened.value.get_by_label("Username").fill("Bea")
    opened.value.get_by_role("button", name="Allow").click()
    expect(opened.value.get_by_text("You are signed in as Bea")).to_be_visible()
    page.get_by_role("button", name="Try again").first.click()
    expect(page.get_by_role("link", name="Sign in again")).to_be_hidden()


def test_the_popup_hands_a_token_to_the_wiki_after_consent_and_to_no_other_site(page, server, wiki):
    page.goto(f"{wiki.url}/wiki/Q1")
    popup = open_popup(page, server, wiki.url)
    sign_in(popup, "Cy")
    expect(popup.get_by_text(f"gadget on {wiki.url} record decisions as Cy")).to_be_visible()
    assert serious_violations(popup) == []
    assert page.evaluate("received") == []
    with popup.expect_event("close"):
        popup.get_by_role("button", name="Allow").click()
    page.wait_for_function("received.length")
    ((origin, message),) = page.evaluate("received")
    assert (origin, message["type"], message["name"]) == (server.url, "wikimend-token", "Cy")

    with LoopbackWiki() as other_site:
        page.goto(f"{with_item_page(other_site).url}/wiki/Q1")
        expect(open_popup(page, server, other_site.url).get_by_role("alert")).to_contain_text("not allowed")
        popup = open_popup(page, server, wiki.url)
        popup.evaluate("window.close = () => opener.postMessage('closed', '*'); null")
        popup.get_by_role("button", name="Allow").click()
        page.wait_for_function("received.length")
        assert page.evaluate("received") == [[server.url, "closed"]]
