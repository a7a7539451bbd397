"""Nothing here opens a connection or asks a name server: both are replaced."""

import socket
from ipaddress import ip_address

import pytest
import urllib3.util.connection

from wikimend.scanning.pages.download import Downloader, Reply, UnreachableError, is_public, web_url
from wikimend.scanning.pages.visitor import Visitor
from wikimend.wikibase.page_settings import PageSettings

PUBLIC = "93.184.215.14"


class Network:
    def __init__(self):
        self.names = {}  # Each look-up takes a name's next answer; the last one stays.
        self.dialled = []

    def getaddrinfo(self, host, port, **_):
        answers = self.names.get(host, [[host]])
        addresses = answers.pop(0) if len(answers) > 1 else answers[0]
        return [(0, 0, 0, "", (address, port)) for address in addresses]

    def create_connection(self, address, *_, **__):
        self.dialled.append(address)
        raise ConnectionRefusedError


@pytest.fixture(autouse=True)
def network(monkeypatch):
    fake = Network()
    monkeypatch.setattr(socket, "getaddrinfo", fake.getaddrinfo)
    monkeypatch.setattr(urllib3.util.connection, "create_connection", fake.create_connection)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was opened"))
    return fake


def get(address, reason):
    with pytest.raises(UnreachableError, match=reason):
        Downloader("test").get(web_url(address), 100, 5)


@pytest.mark.parametrize(
    "address",
    """0.0.0.0 127.8.9.1 10.1.2.3 172.16.0.9 192.168.7.7 169.254.7.7 100.64.7.7 192.0.0.99 192.0.2.1
    198.18.0.1 224.0.1.1 240.0.0.1 255.255.255.255 :: ::1 fe80::7 fec0::7 fc00::7 ff0e::1 2001:db8::1
    ::ffff:10.1.2.3 ::10.1.2.3 64:ff9b::a01:203 2002:a01:203:: 2001::a01:203""".split(),  # noqa: SIM905
)
def test_addresses_that_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", [PUBLIC, "2620:0:861::1"])
def test_public_addresses(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize(
    "host", ["localhost", "inside.example", "2130706433", "0x7f.1", "127.0.0.1", "[::1]"]
)
def test_only_what_a_host_resolves_to_counts(network, host):
    network.names[host] = [["127.0.0.1"]]
    get(f"http://{host}/", "not a public address")
    assert network.dialled == []


@pytest.mark.parametrize(
    "address",
    [
        "file:///x",
        "ftp://a.example/",
        "mailto:a@b.example",
        "http://a:b@c.example/",
        "http://[",
        "//a",
        "http://",
    ],
)
def test_only_plain_web_addresses_are_visited(network, address):
    get(address, "not a")
    assert network.dialled == []


@pytest.mark.parametrize(("scheme", "port"), [("http", 80), ("https", 443)])
def test_the_checked_address_is_dialled_whatever_the_name_or_proxies_say_next(
    network, monkeypatch, scheme, port
):
    for name in ("http_proxy", "https_proxy", "ALL_PROXY"):
        monkeypatch.setenv(name, "http://proxy.example:3128")
    network.names["rebinding.example"] = [["127.0.0.1", PUBLIC], ["127.0.0.1"]]
    get(f"{scheme}://rebinding.example/", "no connection")
    get(f"{scheme}://rebinding.example/", "not a public address")
    assert network.dialled == [(PUBLIC, port)]


@pytest.mark.parametrize("redirecting", ["/page", "/robots.txt"])
@pytest.mark.parametrize(("target", "dialled"), [("127.0.0.1", []), (PUBLIC, [(PUBLIC, 80)])])
def test_a_redirect_is_checked_like_any_address(network, redirecting, target, dialled):
    class Redirecting(Downloader):
        def get(self, url, max_bytes, seconds):
            if url.host != "outside.example":
                return super().get(url, max_bytes, seconds)
            return Reply(302 if url.path == redirecting else 404, {"Location": "http://next.example/"}, b"")

    network.names["next.example"] = [[target]]
    visitor = Visitor(PageSettings(seconds_per_host=0), Redirecting("test"))
    assert visitor.visit("http://outside.example/page") is None
    assert network.dialled == dialled
