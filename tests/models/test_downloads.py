import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from memlab.errors import MemlabError
from memlab.lab.findings import caveats, problems
from memlab.lab.run import Run
from memlab.lab.standings import standings
from memlab.models import downloads, model_files, tokens
from memlab.models.embeddings import FILES, REPOSITORY, Embedder
from tests.helpers import played, scenario_of

CONTENT = bytes(range(256)) * 4000


@contextmanager
def hub(*behaviours):
    """Serves CONTENT, behaving in turn as told; afterwards it has nothing."""
    waiting, ranges = list(behaviours), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            behaviour = waiting.pop(0) if waiting else "missing"
            ranges.append(self.headers.get("Range"))
            start = int(ranges[-1][6:-1]) if ranges[-1] and behaviour != "no ranges" else 0
            self.send_response(404 if behaviour == "missing" else 206 if start else 200)
            self.send_header("Content-Type", "text/html" if behaviour == "portal" else "application/octet-stream")
            self.send_header("Content-Length", str(0 if behaviour == "missing" else len(CONTENT) - start))
            self.end_headers()
            if behaviour not in ("missing", "portal"):
                self.wfile.write(CONTENT[start : 600_000 if behaviour == "cut" else None])

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}", ranges
    finally:
        server.shutdown()
        server.server_close()


@pytest.fixture
def nothing_downloaded(tmp_path, monkeypatch):
    with hub() as (url, asked):
        monkeypatch.setenv("MEMLAB_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("HF_ENDPOINT", url)
        monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "none"))
        monkeypatch.setattr(tokens, "_URL", url)
        yield asked


@pytest.mark.parametrize("second", ["whole", "no ranges"])
def test_a_cut_download_says_so_and_carries_on(tmp_path, second):
    path = tmp_path / "model.bin"
    with hub("cut", second) as (url, ranges):
        with pytest.raises(downloads.DownloadFailed, match="cut after"):
            downloads.fetch(url, path, "a model")
        assert not path.exists()
        assert downloads.fetch(url, path, "a model").read_bytes() == CONTENT
    assert ranges[0] is None and ranges[1].startswith("bytes=")


def test_a_sign_in_page_is_not_taken_for_a_model(tmp_path):
    with hub("portal") as (url, _), pytest.raises(downloads.DownloadFailed, match="sign in"):
        downloads.fetch(url, tmp_path / "model.bin", "a model")


def test_with_no_network_the_figures_that_need_no_model_still_come(nothing_downloaded):
    scenario = scenario_of([("My code is 4471.", "Noted.")], probes=[{"question": "My code?", "answers": ["4471"]}])
    record = Run(scenario, ["full", "vector", "fused", "none"]).execute()
    assert [(s.name, s.delivered.value, s.answered.value) for s in standings(record)] == [
        ("full", 1, None),
        ("none", 0, None),
    ]
    assert "estimated from the length" in caveats(record, None)[0]
    reader, embeddings = problems(record)
    assert "Could not download google/flan-t5-small" in reader
    assert embeddings.startswith("vector and fused could not be played. Could not download")


def test_damaged_model_files_are_removed_with_a_plain_message(nothing_downloaded):
    for name in FILES:
        downloads.hub_path(REPOSITORY, name).parent.mkdir(parents=True, exist_ok=True)
        downloads.hub_path(REPOSITORY, name).write_bytes(b"junk")
    with pytest.raises(MemlabError, match="damaged"):
        Embedder()("text")
    assert not downloads.hub_path(REPOSITORY, FILES[0]).exists()


def test_models_travel_in_one_file_and_then_need_no_network(tmp_path, request):
    from memlab.cli import main

    stick = tmp_path / "stick" / "models.zip"
    assert main(["prepare", "--to", str(stick)]) == 0
    asked = request.getfixturevalue("nothing_downloaded")
    assert main(["doctor"]) == 1

    cut = tmp_path / "cut.zip"
    cut.write_bytes(stick.read_bytes()[:5_000_000])
    assert main(["prepare", "--from", str(cut)]) == 2
    assert not any(model.present for model in model_files.built_in_models())

    assert main(["prepare", "--from", str(stick)]) == 0
    assert main(["doctor"]) == 0
    scenario = scenario_of(
        [("I live in Porto.", "Nice.")], probes=[{"question": "Where do I live?", "answers": ["Porto"]}]
    )
    assert Run(scenario, ["vector"]).execute().results[0].probes[0].verdict == "right"
    assert played(scenario, "full").tokenizer != tokens.LENGTH
    assert asked == []


def test_only_known_names_are_unpacked(tmp_path, nothing_downloaded):
    with zipfile.ZipFile(tmp_path / "odd.zip", "w") as packed:
        packed.writestr("memlab-models-1", "")
        packed.writestr("../outside.txt", "x")
    model_files.unpack(tmp_path / "odd.zip")
    assert not list(tmp_path.rglob("outside.txt"))
