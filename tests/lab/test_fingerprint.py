import shutil
from pathlib import Path

import pytest

import memlab
from memlab.base.settings import APP_ROOT
from memlab.lab.play import fingerprint
from memlab.models import downloads


@pytest.fixture
def key(tmp_path, monkeypatch):
    """The fingerprint of a copy of memlab, which is in `tmp_path`."""
    shutil.copytree(Path(memlab.__file__).parent, tmp_path / "memlab", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(APP_ROOT / "assets", tmp_path / "assets")
    monkeypatch.setattr(memlab, "__file__", str(tmp_path / "memlab" / "__init__.py"))
    monkeypatch.setattr(fingerprint, "APP_ROOT", tmp_path)
    return fingerprint.of_memlab.__wrapped__


def test_any_change_to_code_or_weights_changes_the_key(key, tmp_path):
    seen = [key()]
    with (tmp_path / "assets" / "learning" / "weights.json").open("ab") as weights:
        weights.write(b" ")
    seen.append(key())
    (tmp_path / "memlab" / "new").mkdir()
    (tmp_path / "memlab" / "base" / "statistics.py").rename(tmp_path / "memlab" / "new" / "statistics.py")
    seen.append(key())
    (tmp_path / "memlab" / "new" / "table.bin").write_bytes(b"\0")
    seen.append(key())
    assert len(set(seen)) == 4


def test_compiled_files_and_downloads_leave_the_key_alone(key, tmp_path, monkeypatch):
    before = key()
    (tmp_path / "memlab" / "__pycache__").mkdir()
    (tmp_path / "memlab" / "__pycache__" / "text.pyc").write_bytes(b"\0")
    monkeypatch.setattr(downloads, "_checksums", {"a/model": "sha256:0"})
    assert key() == before


def test_the_files_of_a_loaded_model_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "_checksums", {})
    found = []
    for number, weights in enumerate([b"one", b"one", b"two"]):
        monkeypatch.setenv("MEMLAB_HOME", str(tmp_path / str(number)))
        folder = tmp_path / str(number) / "models" / "a--model"
        (folder / "int8").mkdir(parents=True)
        (folder / "int8" / "model.bin").write_bytes(weights)
        (folder / ".lock").write_text(str(number), encoding="utf-8")
        downloads.load_once("a/model", object)
        found.append(fingerprint.versions()["a/model"])
    assert found[0] == found[1] != found[2]
