"""What the app answers, by where a request comes from and is sent to."""

import time

import pytest

from tests.access.site import Site, who
from tests.loopback_wiki.oauth import authorize
from wikimend.errors import WikimendError
from wikimend.settings import Settings
from wikimend.web.access import allow, current_user
from wikimend.web.app import create_app

PUBLIC = "https://mend.tools.example"


@pytest.fixture
def local(wiki, tmp_path):
    return create_app(Settings(home=tmp_path, wiki=wiki.settings(), curator="Ada"))


def with_gadget_route(app):
    app.route("/for-gadget", methods=["GET", "POST"])(
        allow("curator", gadget=True)(lambda: current_user().name)
    )
    return app


def test_the_local_person_holds_every_role_and_has_no_sign_in(local):
    client = local.test_client()
    assert (who(client)["name"], who(client)["roles"]) == ("Ada", ["curator", "researcher", "admin"])
    assert client.get("/auth/sign-in").status_code == 404


def test_a_proxied_request_is_not_local(local):
    headers = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")
    for options in (
        *({"headers": {name: "127.0.0.1"}} for name in headers),
        {"environ_overrides": {"SERVER_PROTOCOL": "HTTP/1.0"}},
        {"environ_overrides": {"REMOTE_ADDR": "192.0.2.1"}},
    ):
        reply = local.test_client().get("/api/violations", **options)
        assert (reply.status_code, "Without sign-in" in reply.json["message"]) == (403, True), options


def test_other_sites_are_not_the_local_person(local, wiki):
    client = with_gadget_route(local).test_client()
    assert client.get("/for-gadget").text == "Ada"
    for headers in (
        {"Origin": wiki.url},
        {"Origin": "https://other.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert client.get("/for-gadget", headers=headers).status_code == 401
    token = client.post("/api/account/gadget-token", json={"origin": wiki.url}).json["token"]
    assert (
        client.get("/for-gadget", headers={"Origin": wiki.url, "Authorization": f"Bearer {token}"}).text
        == "Ada"
    )


def test_checks_follow_the_public_address(wiki, tmp_path):
    wiki.oauth.public_url = PUBLIC
    client = Site(wiki, tmp_path).stranger()
    landing = client.get(authorize(client, wiki, "Ada"))
    assert "max-age" in landing.headers["Strict-Transport-Security"]
    cookie = client.get_cookie("__Host-wikimend-session", "mend.tools.example")
    assert (cookie.secure, cookie.http_only, cookie.same_site) == (True, True, "Lax")
    assert who(client, base_url="http://localhost") is None
    assert client.get("https://other.example/api/account").status_code == 400
    assert client.get("http://192.0.2.1/healthz").status_code == 200

    def post_from(origin):
        # Behind the proxy that ends TLS, the request itself is plain HTTP.
        url = "http://mend.tools.example/api/account/gadget-token"
        return client.post(url, json={"origin": wiki.url}, headers={"Origin": origin}).status_code

    origins = (PUBLIC, "http://mend.tools.example", "https://other.tools.example", wiki.url)
    assert [post_from(origin) for origin in origins] == [200, 403, 403, 403]


def test_a_gadget_token_is_good_for_one_site_and_no_cookie(wiki, tmp_path):
    site = Site(wiki, tmp_path, gadget_origins="https://Second.example:443/wiki/")
    with_gadget_route(site.app)
    ada, page = site.signed_in("Ada"), site.stranger()
    headers = site.gadget_headers(ada)
    reply = page.post("/for-gadget", json={}, headers=headers)
    assert (reply.text, reply.access_control_allow_origin) == ("Ada", wiki.url)
    assert not reply.access_control_allow_credentials

    second = page.get("/for-gadget", headers=headers | {"Origin": "https://second.example"})
    assert (second.status_code, second.access_control_allow_origin) == (401, "https://second.example")
    unknown = page.get("/for-gadget", headers=headers | {"Origin": "https://other.example"})
    assert (unknown.status_code, unknown.access_control_allow_origin) == (401, None)
    assert ada.post("/api/account/gadget-token", json={"origin": "https://other.example"}).status_code == 403

    assert ada.get("/for-gadget", headers={"Origin": wiki.url}).status_code == 401
    cookie_as_token = {"Authorization": f"Bearer {ada.get_cookie('wikimend-session').value}"}
    assert page.get("/for-gadget", headers=headers | cookie_as_token).status_code == 401
    page.set_cookie("wikimend-session", headers["Authorization"].split()[1])
    assert who(page) is None


def test_a_gadget_token_ends_with_time_or_sign_out(site, monkeypatch):
    page = with_gadget_route(site.app).test_client()
    ada = site.signed_in("Ada")
    headers = site.gadget_headers(ada)
    later = time.time() + 5 * 3600
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: later)
        assert page.get("/for-gadget", headers=headers).status_code == 401
    assert page.get("/for-gadget", headers=headers).status_code == 200
    ada.post("/api/account/sign-out", json={})
    assert page.get("/for-gadget", headers=headers).status_code == 401


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"CLIENT_ID": "a"}, "also set .*CLIENT_SECRET, .*PUBLIC_URL, .*SECRET_KEY"),
        ({"PUBLIC_URL": PUBLIC}, "also set .*CLIENT_ID"),
        ({"BOT_PASSWORD": "hunter2"}, "also set .*BOT_NAME"),
        ({"SECRET_KEY": "hunter2"}, "SECRET_KEY: .*32"),
        ({"PUBLIC_URL": "http://mend.example"}, "PUBLIC_URL: .*https://"),
        ({"PUBLIC_URL": f"{PUBLIC}/mend"}, "PUBLIC_URL: .*path"),
        ({"GADGET_ORIGINS": "*"}, "GADGET_ORIGINS"),
    ],
)
def test_unsafe_or_partial_settings_are_refused(wiki, monkeypatch, variables, message):
    for name, value in variables.items():
        monkeypatch.setenv(f"WIKIMEND_SIGN_IN__{name}", value)
    with pytest.raises(WikimendError, match=message) as caught:
        Settings(wiki=wiki.settings())
    assert "hunter2" not in str(caught.value)
