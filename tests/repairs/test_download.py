import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.command_line import wikimend
from wikimend.errors import WikimendError
from wikimend.repairs.paper import download as downloads
from wikimend.repairs.paper.folder import Split

CUT = "constraint-corrections-type.tsv.gz.full.train.tsv.gz"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host, url = self.server, urlsplit(self.path)
        name = url.path.rpartition("/")[2]
        host.requests.append((name, self.headers["Range"]))
        if name == "files":
            offset, limit = (int(parse_qs(url.query)[key][0]) for key in ("offset", "limit"))
            return self.reply(200, json.dumps(host.listing[offset : offset + limit]).encode())
        body = host.files[name]
        if self.headers["Range"] and host.honours_ranges:
            return self.reply(206, body[int(self.headers["Range"].removeprefix("bytes=").rstrip("-")) :])
        return self.reply(200, body, host.cuts.pop(name, None))

    def reply(self, status, body, cut=None):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:cut])

    def log_message(self, *_):
        pass


@pytest.fixture
def host(tiny_data):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.files = {path.name: path.read_bytes() for path in tiny_data.rglob("*.tsv*")}
        server.files[CUT] *= 200
        server.listing = [
            {
                "name": name,
                "size": len(body),
                "computed_md5": hashlib.md5(body).hexdigest(),
                "download_url": f"{server.url}/{name}",
            }
            for name, body in server.files.items()
        ]
        server.requests, server.cuts, server.honours_ranges = [], {}, True
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def fetched(data):
    return {path.name: path.read_bytes() for path in data.rglob("*") if path.is_file()}


def test_the_sample_lands_in_the_home_folder_ready_to_read(host, tmp_path):
    result = wikimend("download", "sample", "--url", host.url, env={"WIKIMEND_HOME": str(tmp_path)})
    data = tmp_path / "data" / "sample"
    assert result.stdout == f"{data}\n"
    assert len({row.file for row in Split(data, "test")}) == 7


def test_the_full_set_is_listed_page_by_page_and_fetched_once(host, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "_PAGE_SIZE", 10)
    for _ in range(2):
        downloads.download("full", tmp_path, f"{host.url}/files")
    assert fetched(tmp_path) == host.files
    assert len({row.file for row in Split(tmp_path, "dev")}) == 9
    assert [name for name, _ in host.requests].count(CUT) == 1


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_a_broken_download_resumes(host, tmp_path, honours_ranges):
    host.cuts[CUT], host.honours_ranges = 150_000, honours_ranges
    with pytest.raises(WikimendError, match="same command"):
        downloads.download("full", tmp_path, f"{host.url}/files")
    with pytest.raises(WikimendError, match="missing"):
        Split(tmp_path, "train")
    downloads.download("full", tmp_path, f"{host.url}/files")
    assert fetched(tmp_path) == host.files
    first, second = (header for name, header in host.requests if name == CUT)
    assert first is None
    assert int(second.removeprefix("bytes=").rstrip("-")) > 100_000


def test_a_file_with_the_wrong_checksum_is_not_kept(host, tmp_path):
    host.files[CUT] = host.files[CUT][::-1]
    with pytest.raises(WikimendError, match="damaged"):
        downloads.download("full", tmp_path, f"{host.url}/files")
    assert not list(tmp_path.rglob(f"{CUT}*"))


def test_a_listed_name_cannot_leave_the_folder(host, tmp_path):
    host.listing[:] = [{"name": "../outside.txt", "download_url": f"{host.url}/{CUT}"}]
    downloads.download("full", tmp_path / "data", f"{host.url}/files")
    assert [path.name for path in tmp_path.iterdir()] == ["data"]
