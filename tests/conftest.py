"""Every test gets its own data folder; the downloaded models are shared between them."""

import os
import re
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from platformdirs import user_cache_path

SHARED = Path(__file__).parents[2] / "shared"
MODELS = user_cache_path("memlab-tests", appauthor=False) / "models"

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

for name in [name for name in os.environ if re.fullmatch(r"MEMLAB_.*|.*_API_KEY|(OPENAI|ANTHROPIC)_.*", name)]:
    del os.environ[name]
if (SHARED / "data" / "tiktoken").is_dir():
    os.environ.setdefault("TIKTOKEN_CACHE_DIR", str(SHARED / "data" / "tiktoken"))


def make_home(folder):
    MODELS.mkdir(parents=True, exist_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "models").symlink_to(MODELS, target_is_directory=True)
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = make_home(tmp_path_factory.mktemp("home"))
    monkeypatch.setenv("MEMLAB_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def main_module(monkeypatch):
    """Streamlit's AppTest leaves its script as `__main__`, which a later test's worker process would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def locomo():
    path = SHARED / "data" / "locomo" / "locomo-dev.json"
    if not path.is_file():
        pytest.skip("LoCoMo is not beside the project; its licence keeps it out of the repository")
    return path
