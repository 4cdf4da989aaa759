"""What users stored with the first release opens whole. Mend a failure with a migration, never in the fixtures."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
import yaml

import memlab
from memlab.agent.chat import chats
from memlab.base.formatting import day
from memlab.engine.engine import Engine
from memlab.importers import read_file
from memlab.lab import archive
from memlab.memory.runtime import users
from memlab.memory.store.shelf import StoredShelf
from memlab.memory.store.store import Store
from memlab.memory.store.turns import TURN, turn_of
from memlab.mental_model import library
from tests.agent.helpers import say
from tests.helpers import totals_of
from tests.release.shared import FIXTURES, STORED_AS, WORD_FOR_WORD, contexts_in, printed, prompt_for


def lost(old, new, path=""):
    """List the places where `new` lacks a value of `old`. It may have gained keys, and a version."""
    if isinstance(old, dict) and isinstance(new, dict):
        kept = {key: value for key, value in old.items() if not str(key).startswith("memlab")}
        return [place for key, value in kept.items() for place in lost(value, new.get(key), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [place for n, pair in enumerate(zip(old, new, strict=True)) for place in lost(*pair, f"{path}[{n}]")]
    return [] if old == new else [f"{path}: {old!r} is now {new!r}"]


def only(pattern):
    (path,) = (FIXTURES / "home").glob(pattern)
    return path


def saved(pattern):
    return json.loads(only(pattern).read_bytes())


def texts_in(folder):
    """Give the texts of every row of the first release's stores under a folder."""
    found = set()
    for path in folder.rglob("*.sqlite"):
        with closing(sqlite3.connect(path)) as store:
            for (table,) in store.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
                names = [row[1] for row in store.execute(f"PRAGMA table_info('{table}')")]
                for column in {"text", "value"}.intersection(names):
                    found |= {text for (text,) in store.execute(f"SELECT {column} FROM '{table}'")}
    return found


def texts_now_in(folder):
    with closing(Store(folder, "dana")) as store:
        items = [item for name in store.shelves() for item in StoredShelf(store, name).items()]
    return {turn_of(item).note().text if item.kind == TURN else item.details.get("value", item.text) for item in items}


def test_a_scenario(old_home):
    old = yaml.safe_load(only("scenarios/*.yaml").read_bytes())
    scenario = read_file(old_home / "scenarios" / "cafe-sales.yaml").pick()
    assert lost(old, yaml.safe_load(scenario.to_yaml())) == []
    (full,) = json.loads(printed("run cafe-sales -s full --no-answers --json"))["strategies"]
    assert (len(full["input_tokens"]), full["delivered"]) == (4, 0.5)  # the restart costs it March


def test_a_run_record(old_home, expected):
    (label,) = archive.past_runs()
    assert lost(saved("runs/*.label"), label.model_dump(mode="json")) == []
    record = archive.load(label.key)
    fields = record.model_dump(mode="json")
    for turn in (turn for result in fields["results"] for turn in result["turns"]):  # as the release spelt requests
        turn["unchanged_prefix"] = turn["requests"][0]["unchanged"]
        turn["requests"] = [[request["input"], request["output"]] for request in turn["requests"]]
    assert lost(saved("runs/*.json"), fields) == []
    assert {result.name: contexts_in(record, result) for result in record.results} == expected["run's contexts"]
    assert {row.name: row.delivered.value for row in totals_of(record)}["full"] == 0.5
    assert archive.take_in(only("runs/*.json").read_bytes(), "download.json").key == label.key


def test_a_named_mental_model_with_its_history(old_home):
    assert library.names() == [library.active_name()] == ["Analyst"]
    model = library.opened("Analyst")
    found = model.file.read()
    assert (found.problem, found.text) == ("", only("mental-models/*/*.yaml").read_text(encoding="utf-8"))
    assert lost(saved("mental-models/*/settings.json"), model.settings.model_dump(mode="json")) == []
    assert lost(saved("mental-models/*/*.history.json"), found.ledger.model_dump(mode="json")) == []
    assert len(found.ledger.versions) == 3
    printed("improve six-turns --into Analyst --export MEMORY.md")
    assert "Use line charts" in Path("MEMORY.md").read_text(encoding="utf-8")


def test_a_chat_opens_and_goes_on(old_home):
    (label,) = chats.list_chats()
    chat = chats.load(label.id)
    assert lost(saved("chats/*/chat.json"), chat.model_dump(mode="json")) == []
    window, vector = say(chat, "What is my dog called?", Engine()).columns
    assert [turn.session for turn in window.turns] == [0, 0, 0, 1]
    assert "Biscuit" in vector.turns[-1].said.assistant


@pytest.mark.parametrize("name", STORED_AS)
def test_an_agents_memory(name, expected, monkeypatch):
    strategy = name.partition(":")[0]
    folder = Path(shutil.copytree(FIXTURES / "agent-memory", "memory"))
    (place,) = folder.glob(f"*/{strategy}/place.json")
    left_at = datetime.fromisoformat(json.loads(place.read_bytes())["last_turn"])
    monkeypatch.setattr(users, "_now", lambda: left_at)  # or the memories would fade as the fixtures age
    before = texts_in(place.parent)

    memory = memlab.AgentMemory(name, folder=folder, upkeep="extractive")
    prompts = [prompt_for(memory, message, "dana") for message in ("What is my dog called?", "Where do I live?")]
    assert "Lyon" not in prompt_for(memory, "Where do I live?", "someone else")
    memory.close()

    assert before <= texts_now_in(place.parent)
    assert before or strategy not in ("vector", "semantic", "episodic", "facts", "hybrid")
    old = expected["agents' prompts"][name]
    if strategy in WORD_FOR_WORD:
        # A new message is sent again as it was first sent, which is without a line for the date.
        assert prompts == [prompt.replace(f"[{day(left_at)}]\nWhat is my dog", "What is my dog") for prompt in old]
    else:
        answers = [word for word in ("Biscuit", "Lyon", "metric") if word in "".join(old)]
        assert len(answers) > 1 and [word for word in answers if word not in "".join(prompts)] == []
