"""Fetches the authors' data into a `DATA` folder. A second run carries on where the first one stopped."""

import hashlib
from importlib.metadata import version
from itertools import count
from pathlib import Path, PurePosixPath

import msgspec
import requests

from wikimend.errors import WikimendError
from wikimend.progress import progress_bar
from wikimend.repairs.paper.folder import CORRECTIONS_FOLDER, DEFINITIONS_FILE, SPLITS, corrections_path

SAMPLE_URL = "https://raw.githubusercontent.com/Tpt/bass-materials/1c1a50a48cac6deaacbe63112d19ad3ae424d1f5"
FULL_URL = "https://api.figshare.com/v2/articles/13338743/files"

_SAMPLE_FAMILIES = (
    "distinct",
    "inverse",
    "itemRequiresStatement",
    "oneOf",
    "type",
    "valueRequiresStatement",
    "valueType",
)
_PAGE_SIZE = 100
_TIMEOUT_SECONDS = 60


class RemoteFile(msgspec.Struct, frozen=True):
    """As Figshare lists it."""

    name: str
    download_url: str
    size: int | None = None
    computed_md5: str = ""


def download(edition: str, data: Path, url: str | None = None) -> None:
    with requests.Session() as client:
        # Byte ranges count the stored file, so it must not be compressed again on the way.
        client.headers.update(
            {"User-Agent": f"wikimend/{version('wikimend')}", "Accept-Encoding": "identity"}
        )
        try:
            files = (
                _sample_files(url or SAMPLE_URL)
                if edition == "sample"
                else _full_files(client, url or FULL_URL)
            )
            for file in files:
                _fetch(client, file, _destination(data, file))
        except requests.RequestException as error:
            raise WikimendError(
                f"The download stopped: {error}\nRun the same command to carry on."
            ) from error


def _sample_files(url: str) -> list[RemoteFile]:
    paths = [corrections_path(Path(), family, split) for family in _SAMPLE_FAMILIES for split in SPLITS]
    # The definitions come last, so that a folder which is still incomplete cannot be trained on.
    return [
        RemoteFile(path.name, f"{url.rstrip('/')}/{path.as_posix()}")
        for path in [*paths, Path(DEFINITIONS_FILE)]
    ]


def _full_files(client: requests.Session, url: str) -> list[RemoteFile]:
    files: list[RemoteFile] = []
    for offset in count(0, _PAGE_SIZE):
        response = client.get(url, params={"offset": offset, "limit": _PAGE_SIZE}, timeout=_TIMEOUT_SECONDS)
        response.raise_for_status()
        try:
            page = msgspec.json.decode(response.content, type=list[RemoteFile])
        except msgspec.DecodeError as error:
            raise WikimendError(f"{url} did not answer with a list of files: {error}.") from error
        files += page
        if len(page) < _PAGE_SIZE:
            break
    if not files:
        raise WikimendError(f"{url} lists no files.")
    return sorted(files, key=lambda file: file.name == DEFINITIONS_FILE)


def _destination(data: Path, file: RemoteFile) -> Path:
    name = PurePosixPath(file.name.replace("\\", "/")).name
    return data / CORRECTIONS_FOLDER / name if name.startswith(f"{CORRECTIONS_FOLDER}-") else data / name


def _fetch(client: requests.Session, file: RemoteFile, path: Path) -> None:
    if path.exists():
        if file.size not in (None, path.stat().st_size):
            raise WikimendError(
                f"{path} is already there, but differs from the published file. Move it away."
            )
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.part")
    _fetch_rest(client, file, partial)
    if file.computed_md5:
        with partial.open("rb") as fetched:
            intact = hashlib.file_digest(fetched, "md5").hexdigest() == file.computed_md5
        if not intact:
            partial.unlink()
            raise WikimendError(f"{file.name} arrived damaged. Run the same command to fetch it again.")
    partial.rename(path)


def _fetch_rest(client: requests.Session, file: RemoteFile, partial: Path) -> None:
    # Asking for the last byte again keeps the range valid even if the file is already whole.
    start = max(partial.stat().st_size - 1, 0) if partial.exists() else 0
    headers = {"Range": f"bytes={start}-"} if start else {}
    with client.get(file.download_url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        if response.status_code != requests.codes.partial_content:
            start = 0
        length = response.headers.get("Content-Length")
        title = file.name.removeprefix(f"{CORRECTIONS_FOLDER}-")
        with (
            partial.open("ab") as out,
            progress_bar(title, start + int(length) if length else None) as advance,
        ):
            out.truncate(start)
            advance(start)
            for chunk in response.iter_content(2**16):
                advance(out.write(chunk))
