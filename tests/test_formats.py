"""Every stored format: an older file is migrated, and a newer one is refused with a message and left as it is."""

import json
import re
import shutil
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

import memlab
from memlab.agent.chat import chats
from memlab.base import formats
from memlab.base.errors import MemlabError
from memlab.base.formats import Format, NewerFormat
from memlab.base.settings import APP_ROOT
from memlab.builtin import model_files
from memlab.lab import archive
from memlab.lab import library as scenarios
from memlab.lab.inspection import newer
from memlab.lab.inspection.privacy import UserData
from memlab.lab.play import cache
from memlab.lab.play.strategy_result import StrategyResult
from memlab.memory.store.store import Store
from memlab.mental_model import library
from memlab.models.journal import Journal
from tests.long_term import files_holding
from tests.release.shared import FIXTURES, prompt_for

REFUSAL = "saved by a newer memlab.*version 99.*Update memlab"
NOTE = Format("note", migrations=(lambda old: {"words": old["text"]}, lambda old: {"words": old["words"].split()}))


@pytest.mark.parametrize(
    "saved",
    [
        {"text": "a b"},
        {"memlab": 1, "text": "a b"},
        {"memlab": "2", "words": "a b"},
        {"memlab": 3, "words": ["a", "b"]},
    ],
)
def test_the_migrations_from_a_files_version_on_are_applied_in_order(saved):
    assert NOTE.upgraded(saved, "a.json") == {"memlab": 3, "words": ["a", "b"]}


@pytest.mark.parametrize("version", [0, -1, 1.5, "one", None, True, [1], "²", "9" * 5000], ids=lambda v: str(v)[:5])
def test_what_is_no_version_is_refused(version):
    with pytest.raises(MemlabError, match="a.json: the format version is .* Correct it to 3"):
        NOTE.upgraded({"memlab": version}, "a.json")


def test_a_newer_store_is_refused_and_left_as_it_is(tmp_path):
    with closing(Store(tmp_path, "ada")) as store:
        store.execute("PRAGMA user_version = 99")
    before = store.path.read_bytes()
    with pytest.raises(NewerFormat, match=REFUSAL):
        Store(tmp_path, "ada").get("id")
    assert store.path.read_bytes() == before


def made_newer(folder, pattern):
    (path,) = folder.glob(pattern)
    text, changes = re.subn(r'(memlab(?:_\w+)?"?: ?)1\b', r"\g<1>99", path.read_text(encoding="utf-8"))
    assert changes
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def stored(home):
    shutil.copytree(FIXTURES / "home", home, dirs_exist_ok=True)
    shutil.copytree(FIXTURES / "agent-memory", home / "agents")
    for path, key in ((archive.totals_folder() / "a.json", "memlab_bench"), (home / "journal" / "a.jsonl", "memlab")):
        path.parent.mkdir()
        path.write_text(json.dumps({key: 1}), encoding="utf-8")
    return home


def edit_chat(path):
    with chats.editing(path.parent.name):
        pass


def talk(path):
    memory = memlab.AgentMemory(path.parent.name, folder=path.parents[2], upkeep="extractive")
    try:
        prompt_for(memory, "I keep bees.", "dana")
    finally:
        memory.close()


USES = {
    "scenarios/*.yaml": lambda path: scenarios.find(path.stem),
    "runs/*.json": lambda path: archive.load(path.stem),
    "journal/*": Journal,
    "bench/*": lambda path: cache.ResultCache(totals_only=True).get(
        StrategyResult(name="full", id="full", key=path.stem)
    ),
    "chats/*/chat.json": edit_chat,
    "mental-models/active.json": lambda path: library.activate("Analyst"),
    "mental-models/*/settings.json": lambda path: library.opened("Analyst").configure(every=2),
    "mental-models/*/*.history.json": lambda path: library.opened("Analyst").reset(),
    "agents/*/full/place.json": talk,
    "agents/*/full/persisted.*": talk,
    "agents/*/serialized/messages.*": talk,
    "agents/*/summary/summary.*": talk,
}


@pytest.mark.parametrize("pattern", USES)
def test_a_newer_file_is_refused_and_not_written_over(stored, pattern):
    path = made_newer(stored, pattern)
    before = path.read_bytes()
    with pytest.raises(MemlabError, match=REFUSAL):
        USES[pattern](path)
    assert path.read_bytes() == before


def test_a_newer_archive_of_models_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "models.zip", "w") as packed:
        packed.writestr("memlab-models-99", "")
    with pytest.raises(NewerFormat, match=REFUSAL):
        model_files.unpack(tmp_path / "models.zip")


def test_a_runs_label_is_migrated(stored, monkeypatch):
    monkeypatch.setattr(formats, "RUN_LABEL", Format("label", "memlab_run", (lambda old: old | {"title": "New"},)))
    assert [run.title for run in archive.past_runs()] == ["New"]


@pytest.mark.parametrize(("page", "pattern"), [("runs", "runs/*.label"), ("chat", "chats/*/chat.json")])
def test_a_page_says_what_its_list_leaves_out(stored, page, pattern):
    assert newer.runs() == newer.chats() == ""
    made_newer(stored, pattern)
    assert [] in (archive.past_runs(), chats.list_chats())
    shown = AppTest.from_file(str(Path(APP_ROOT, "pages", f"{page}.py")), default_timeout=90).run()
    assert any("A newer memlab saved 1" in warning.value for warning in shown.warning)


def test_a_newer_mental_model_is_announced_and_keeps_its_name(stored):
    made_newer(stored, "mental-models/*/settings.json")
    assert library.names() == [] and "saved 1 mental model" in newer.mental_models()
    assert library.free_name("Analyst") == "Analyst 2"


def test_erasing_a_user_takes_a_mental_model_of_a_newer_format(stored):
    for pattern in ("*/settings.json", "active.json"):
        made_newer(stored / "mental-models", pattern)
    UserData("default", [], everywhere=True).erase()
    assert not files_holding(stored / "mental-models", "line charts")
