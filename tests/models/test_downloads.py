import hashlib
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from memlab.base.errors import MemlabError, RunStopped
from memlab.base.files import write_atomic
from memlab.builtin import model_files
from memlab.lab.play.run import Run
from memlab.lab.results.caveats import caveats
from memlab.lab.results.problems import problems
from memlab.models import downloads, tokens
from memlab.models.embeddings import FILES, REPOSITORY, Embedder
from tests.helpers import played, priced, scenario_of, totals_of

CONTENT = bytes(range(256)) * 4000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@contextmanager
def hub(*behaviours):
    """Serves CONTENT as the hub does, each download behaving in turn as told; afterwards it has nothing."""
    waiting, ranges = list(behaviours), []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self, start=0):
            ranges.append(self.headers.get("Range"))
            self.send_response(404 if not waiting else 206 if start else 200)
            self.send_header("Content-Length", str(len(CONTENT) - start if waiting else 0))
            if waiting[:1] != ["portal"]:
                self.send_header("ETag", f'"{SHA256}"')
                self.send_header("X-Repo-Commit", "0" * 40)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD(start := int(self.headers.get("Range", "bytes=0-")[6:-1]))
            if waiting:
                content = {"whole": CONTENT, "cut": CONTENT[:600_000]}[waiting.pop(0)]
                self.wfile.write(content[start:])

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


def test_a_cut_download_carries_on_and_is_then_found_with_no_network(nothing_downloaded, monkeypatch):
    shown = []
    with hub("cut", "whole") as (url, _):
        monkeypatch.setenv("HF_ENDPOINT", url)
        path = downloads.from_hub("a/model", "onnx/model.bin", lambda: shown.extend(map(str, downloads.in_progress())))
    assert path == downloads.from_hub("a/model", "onnx/model.bin") and path.read_bytes() == CONTENT
    assert shown[-1] == "Downloading a/model: 1 of 1 MB" and not downloads.in_progress()


def test_a_file_that_an_earlier_release_downloaded_is_used(nothing_downloaded):
    path = downloads.models_folder() / "a--model" / "model.bin"
    write_atomic(path, CONTENT)
    assert downloads.from_hub("a/model", "onnx/model.bin") == path and nothing_downloaded == []


@pytest.mark.parametrize(("behaviours", "message"), [(["portal"], "sign in"), ([], "answered 404")])
def test_what_is_not_the_model_is_not_kept(nothing_downloaded, monkeypatch, behaviours, message):
    with hub(*behaviours) as (url, _), pytest.raises(downloads.DownloadFailed, match=message):
        monkeypatch.setenv("HF_ENDPOINT", url)
        downloads.from_hub("a/model", "model.bin")
    assert downloads.on_this_machine("a/model", "model.bin") is None


def test_a_download_can_be_stopped(nothing_downloaded, monkeypatch):
    def stop():
        raise RunStopped("Stopped.")

    with hub("whole") as (url, _), pytest.raises(RunStopped):
        monkeypatch.setenv("HF_ENDPOINT", url)
        downloads.from_hub("a/model", "model.bin", stop)
    assert downloads.on_this_machine("a/model", "model.bin") is None


def test_with_no_network_the_figures_that_need_no_model_still_come(nothing_downloaded):
    scenario = scenario_of([("My code is 4471.", "Noted.")], probes=[{"question": "My code?", "answers": ["4471"]}])
    record = Run(scenario, ["full", "vector", "fused", "none"]).execute()
    assert [(s.name, s.delivered.value, s.answered.value) for s in totals_of(record)] == [
        ("full", 1, None),
        ("none", 0, None),
    ]
    assert "estimated from the length" in caveats(priced(record))[0]
    reader, embeddings = problems(priced(record))
    assert "Could not download deepset/roberta-base-squad2" in reader
    assert embeddings.startswith("vector and fused could not be played. Could not download")


def test_damaged_model_files_are_removed_with_a_plain_message(nothing_downloaded):
    for name in FILES:
        write_atomic(downloads.own_folder(REPOSITORY) / name.rpartition("/")[2], b"junk")
    with pytest.raises(MemlabError, match="damaged"):
        Embedder()("text")
    assert downloads.on_this_machine(REPOSITORY, FILES[0]) is None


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
