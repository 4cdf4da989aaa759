import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def chroma_server(folder, port):
    """A real `chroma run` on loopback."""
    command = shutil.which("chroma", path=str(Path(sys.executable).parent)) or "chroma"
    arguments = ["run", "--path", str(folder), "--host", "127.0.0.1", "--port", str(port)]
    process = subprocess.Popen([command, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 90
        while not _answers(url):
            assert process.poll() is None and time.monotonic() < deadline, "chroma run did not start"
            time.sleep(0.1)
        yield url
    finally:
        process.kill()
        process.wait()


def _answers(url):
    try:
        return urllib.request.urlopen(f"{url}/api/v2/heartbeat", timeout=2).status == 200
    except OSError:
        return False


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chroma")
    with chroma_server(folder, free_port()) as url:
        yield url, folder


@pytest.fixture(params=["embedded", "server"])
def either_chroma(request, monkeypatch):
    if request.param == "server":
        monkeypatch.setenv("MEMLAB_CHROMA_URL", request.getfixturevalue("server")[0])
