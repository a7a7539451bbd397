from playwright.sync_api import expect

from tests.browser.accessibility import serious_violations
from tests.browser.running import chromium, sign_in
from tests.gadget.item_pages import page_on_loopback, served_site
from tests.gadget.world import MARKUP, checked
from wikimend.editing.wikis import practice_store_path
from wikimend.wikibase.entities import entity_from_json
from wikimend.wikibase.store import LocalStore


def test_the_gadget_on_a_practice_page_edits_only_the_local_store(wiki, tmp_path):
    with (
        served_site(wiki, tmp_path) as site,
        LocalStore(practice_store_path(site.settings)) as store,
        chromium() as browser,
        page_on_loopback(browser) as page,
    ):
        store.put(entity_from_json(wiki.entity(each) | {"lastrevid": 1}) for each in wiki.pages)
        checked(site.stranger(), "Q101")
        page.goto(f"{site.url}/gadget")
        sign_in(page, "Ada")
        page.get_by_role("link", name="Try it on the practice wiki").click()
        page.get_by_role("link", name="Referenced Rita").click()
        page.get_by_role("button", name="Accept…").first.click()
        page.locator("[name=reason]").select_option(label="incorrect value")
        page.get_by_role("button", name="Save this edit").click()
        page.get_by_role("button", name="Reload the page").click()

        expect(page.locator(".wb-deprecated")).to_contain_text(MARKUP, timeout=20_000)
        assert serious_violations(page) == []
        assert [each.rank for each in store.entity("Q101").claims["P19"]] == ["normal", "deprecated"]
    assert [request for request in wiki.requests if request.path == "/w/api.php"] == []
