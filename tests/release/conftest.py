import json
import shutil

import pytest

from tests.release.shared import FIXTURES


@pytest.fixture(scope="session")
def expected():
    """What the release gave, as `make_fixtures.py` wrote it down."""
    return json.loads((FIXTURES / "expected.json").read_bytes())


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MEMLAB_PLUGINS", "")


@pytest.fixture
def old_home(home):
    """A data folder as a user of the release left it."""
    shutil.copytree(FIXTURES / "home", home, dirs_exist_ok=True)
    return home
