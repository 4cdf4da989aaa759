"""The files of models: finding them on this machine, fetching them with their progress shown, and loading them."""

import hashlib
import os
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import requests

from memlab.base.errors import MemlabError
from memlab.base.files import cannot_save, write_atomic
from memlab.base.settings import env, home

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read when huggingface_hub is imported

CONNECT_SECONDS = 5
STALL_SECONDS = 60

T = TypeVar("T")


class DownloadFailed(MemlabError):
    """A file could not be fetched. Another try, or another source, may work."""


@dataclass
class Download:
    label: str
    done: int = 0
    total: int = 0

    def __str__(self) -> str:
        size = f": {self.done / 1e6:.0f} of {self.total / 1e6:.0f} MB" if self.total else ""
        return f"Downloading {self.label}{size}"


_active: dict[Path, Download] = {}
_loaded: dict[Path, Any] = {}
_checksums: dict[str, str] = {}
_locks: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


def in_progress() -> list[Download]:
    return list(_active.values())


def models_folder() -> Path:
    return home() / "models"


def own_folder(repository: str) -> Path:
    """Give the folder for a model's files that are not in the hub's cache: converted, unpacked or there already."""
    return models_folder() / repository.replace("/", "--")


def _cache() -> Path:
    return models_folder() / "hub"


def _cached_folder(repository: str) -> Path:
    return _cache() / f"models--{repository.replace('/', '--')}"


def on_this_machine(repository: str, name: str) -> Path | None:
    if (own := own_folder(repository) / Path(name).name).is_file():
        return own
    from huggingface_hub import try_to_load_from_cache

    cached = try_to_load_from_cache(repository, name, cache_dir=_cache())
    return Path(cached) if isinstance(cached, str) else None


def from_hub(repository: str, name: str, check: Callable[[], None] = lambda: None) -> Path:
    """Give a model's file, downloaded first if it is not here. `check` is called as it goes, and may raise."""
    if found := on_this_machine(repository, name):
        return found
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.utils import tqdm

    class Progress(tqdm):
        def __init__(self, **_: object) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            download.done += int(n or 0)
            check()

    hub: dict[str, Any] = {"endpoint": (env("HF_ENDPOINT") or "https://huggingface.co").rstrip("/"), "token": False}
    with _shown(_cached_folder(repository) / name, repository) as download:
        # Asking for the size fails at once with no network, where the download would keep trying.
        url = hf_hub_url(repository, name, endpoint=hub["endpoint"])
        download.total = get_hf_file_metadata(url, timeout=CONNECT_SECONDS, **hub).size or 0
        return Path(hf_hub_download(repository, name, cache_dir=_cache(), tqdm_class=Progress, **hub))


def fetch(url: str, path: Path, label: str, check: Callable[[], None] = lambda: None) -> Path:
    """Give a small file that is not on the hub, downloaded first if it is not there. The caller checks its content."""
    if not path.is_file():
        with _shown(path, label):
            response = requests.get(url, timeout=(CONNECT_SECONDS, STALL_SECONDS))
            response.raise_for_status()
        check()
        write_atomic(path, response.content)
    return path


def load_once(repository: str, load: Callable[[], T]) -> T:
    """Load a model once per process. If that fails, its files are removed, so that the next try downloads them."""
    key = own_folder(repository).resolve()
    with _locks[key]:
        if key not in _loaded:
            try:
                _loaded[key] = load()
            except (MemlabError, ImportError, MemoryError):
                raise
            except Exception as error:  # each runtime has its own errors for a damaged file
                for folder in (own_folder(repository), _cached_folder(repository)):
                    shutil.rmtree(folder, ignore_errors=True)
                raise MemlabError(
                    f"The files of {repository} were damaged, and have been removed. Try again to download them anew."
                ) from error
            _checksums[repository] = _checksum_of(repository)
        found: T = _loaded[key]
        return found


def checksums() -> dict[str, str]:
    """Give a checksum of the files of each model that this process has loaded."""
    return dict(sorted(_checksums.copy().items()))


def _checksum_of(repository: str) -> str:
    folders = (own_folder(repository), _cached_folder(repository) / "snapshots")
    files = [path for folder in folders for path in folder.rglob("[!.]*") if path.is_file()]
    total = hashlib.sha256()
    for path in sorted(files, key=lambda path: (path.name, path)):
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: total)
    return f"sha256:{total.hexdigest()[:16]}"


@contextmanager
def _shown(path: Path, label: str) -> Iterator[Download]:
    """List a download as in progress, and put its failure in plain words."""
    download = _active[path] = Download(label)
    try:
        yield download
    except MemlabError:
        raise
    except Exception as error:  # the hub's client, its transports and requests share no base class
        if isinstance(error, OSError) and error.errno:
            raise cannot_save(path, error) from error
        if status := getattr(getattr(error, "response", None), "status_code", None):
            cause = f"the server answered {status}"
        elif download.done:
            cause = f"it was cut after {download.done / 1e6:.0f} of {download.total / 1e6:.0f} MB"
        else:
            cause = "the server cannot be reached"
        raise DownloadFailed(
            f"Could not download {label}: {cause}. Check the network (does the Wi-Fi want you to sign in?) "
            "and try again. With no network, use `memlab prepare --from FILE`."
        ) from error
    finally:
        _active.pop(path, None)
