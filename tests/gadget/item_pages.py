"""Item pages on the loopback wiki, with the gadget installed from our server on another site."""

import json
import logging
import socket
import threading
from contextlib import contextmanager
from html import escape
from pathlib import Path
from urllib.parse import urlsplit

from werkzeug.serving import make_server

from tests.gadget.world import gadget_site
from tests.loopback_wiki import Reply
from tests.loopback_wiki.write_api import Visit

_STAND_IN = (Path(__file__).parent / "mediawiki.js").read_text()


@contextmanager
def served_site(wiki, home):
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        # To a browser, this is another site than the wiki's 127.0.0.1.
        wiki.oauth.public_url = f"http://localhost:{port}"
        site = gadget_site(wiki, home)
        site.url = wiki.oauth.public_url
        server = make_server("127.0.0.1", port, site.app, threaded=True, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        server.shutdown()
        server.server_close()


@contextmanager
def page_on_loopback(browser):
    """Fails on a script error, on a dialog, and on a request to any other host."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    faults = []
    context.route(
        lambda url: urlsplit(url).hostname not in ("127.0.0.1", "localhost"),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield page
    context.close()
    assert faults == []


def statements_html(entity):
    return "".join(
        f'<div class="wikibase-statementgroupview" data-property-id="{property_id}">'
        f'<div class="wikibase-statementgroupview-property">{property_id}</div>'
        '<div class="wikibase-statementlistview">'
        + "".join(
            f'<div id="{each["id"]}" class="wikibase-statementview wikibase-statement-{each["id"]}">'
            f"{escape(str(each['mainsnak']['datavalue']['value']))}</div>"
            for each in statements
        )
        + "</div></div>"
        for property_id, statements in entity["claims"].items()
    )


def visit(page, site, entity_id, body=None, **changes):
    """As Ada, who is logged in to the wiki."""
    wiki = site.wiki
    config = {
        "wbEntityId": entity_id,
        "wbIsEditView": True,
        "wgRevisionId": wiki.pages[entity_id].revisions[-1].id,
        "wgUserLanguage": "en",
        "wgUserName": "Ada",
    } | changes
    language = config["wgUserLanguage"]
    settings = json.dumps(config).replace("<", "\\u003c")
    html = (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{entity_id}</title>'
        f'<link rel="icon" href="data:,"><script type="application/json" id="mw-config">{settings}</script>'
        f'<script>{_STAND_IN}</script><script async src="{site.url}/gadget.js?uselang={language}">'
        f"</script><main>{body or statements_html(wiki.entity(entity_id))}</main>"
    )
    wiki.visits["ada"] = Visit(config["wgUserName"])
    reply = Reply(200, html, {"Content-Type": "text/html", "Set-Cookie": "wiki_session=ada; Path=/"})
    wiki.intercept = lambda request: reply if request.path == f"/wiki/{entity_id}" else None
    page.goto(f"{wiki.url}/wiki/{entity_id}")
