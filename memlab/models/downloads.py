"""Fetching model files: with progress, resumed where they were cut, and never left half-written."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import requests

from memlab.errors import MemlabError
from memlab.files import cannot_save, locked
from memlab.settings import env, home

CONNECT_SECONDS = 5
STALL_SECONDS = 60
LOCK_SECONDS = 3600


class DownloadFailed(MemlabError):
    pass


@dataclass
class Download:
    label: str
    done: int = 0
    total: int = 0

    def __str__(self) -> str:
        return f"Downloading {self.label}" + (
            f": {self.done / 1e6:.0f} of {self.total / 1e6:.0f} MB" if self.total else ""
        )


_active: dict[Path, Download] = {}


def in_progress() -> list[Download]:
    return list(_active.values())


def models_folder() -> Path:
    return home() / "models"


def hub_path(repository: str, name: str) -> Path:
    return models_folder() / repository.replace("/", "--") / Path(name).name


def from_hub(repository: str, name: str, check: Callable[[], None] = lambda: None) -> Path:
    hub = (env("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    return fetch(f"{hub}/{repository}/resolve/main/{name}", hub_path(repository, name), repository, check)


def fetch(url: str, path: Path, label: str, check: Callable[[], None] = lambda: None) -> Path:
    """`path`, downloaded first if it is not there. `check` is called as it goes, and may raise to stop it."""
    if path.is_file():
        return path
    with locked(path, LOCK_SECONDS):
        if not path.is_file():
            download = _active[path] = Download(label)
            try:
                _stream(url, path, download, check)
            except requests.RequestException as error:
                raise DownloadFailed(
                    f"Could not download {label}: {_cause(error, download)}. Check the network and try again; it "
                    "carries on where it stopped. With no network, use `memlab prepare --from FILE`."
                ) from error
            except OSError as error:
                raise cannot_save(path, error) from error
            finally:
                del _active[path]
    return path


def within(seconds: float, action: Callable[[], object]) -> None:
    """Wait this long for a download that is optional. A slow one goes on, and serves the next start."""

    def attempt() -> None:
        try:
            action()
        except MemlabError:
            return

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    thread.join(seconds)


def _stream(url: str, path: Path, download: Download, check: Callable[[], None]) -> None:
    partial = path.with_name(f"{path.name}.partial")
    have = partial.stat().st_size if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    with requests.get(url, headers=headers, stream=True, timeout=(CONNECT_SECONDS, STALL_SECONDS)) as response:
        if have and response.status_code == 416:
            partial.unlink()
            return _stream(url, path, download, check)
        response.raise_for_status()
        if response.headers.get("Content-Type", "").startswith("text/html"):
            raise requests.HTTPError("a web page came instead (does the Wi-Fi want you to sign in?)")
        download.done = have if response.status_code == 206 else 0
        download.total = download.done + int(response.headers.get("Content-Length", 0))
        with partial.open("ab" if download.done else "wb") as file:
            for chunk in response.iter_content(1 << 18):
                file.write(chunk)
                download.done += len(chunk)
                check()
    if download.done < download.total:
        raise requests.ConnectionError
    partial.replace(path)
    return None


def _cause(error: requests.RequestException, download: Download) -> str:
    if isinstance(error, requests.HTTPError):
        return str(error) if error.response is None else f"the server answered {error.response.status_code}"
    if download.total:
        return f"it was cut after {download.done / 1e6:.0f} of {download.total / 1e6:.0f} MB"
    return "the server cannot be reached"
