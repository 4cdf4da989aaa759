import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.servers import free_port, running


@contextmanager
def chroma_server(folder, port):
    """A real `chroma run` on loopback."""
    command = shutil.which("chroma", path=str(Path(sys.executable).parent)) or "chroma"
    arguments = ["run", "--path", str(folder), "--host", "127.0.0.1", "--port", str(port)]
    url = f"http://127.0.0.1:{port}"
    with running([command, *arguments], f"{url}/api/v2/heartbeat", folder.parent / f"chroma-{port}.log"):
        yield url


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chroma")
    with chroma_server(folder, free_port()) as url:
        yield url, folder


@pytest.fixture(params=["embedded", "server"])
def either_chroma(request, monkeypatch):
    if request.param == "server":
        monkeypatch.setenv("MEMLAB_CHROMA_URL", request.getfixturevalue("server")[0])
