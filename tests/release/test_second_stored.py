"""What users stored with the second release opens whole. Mend a failure with a migration, never in the fixtures."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

import memlab
from memlab.agent.chat import chats
from memlab.engine.engine import Engine
from memlab.lab import archive
from memlab.memory.runtime import users
from memlab.mental_model import library
from tests.agent.helpers import say
from tests.release import shared
from tests.release.shared import SECOND_FIXTURES, contexts_by_conversation, contexts_in, printed
from tests.release.test_stored import lost

EXPECTED = json.loads((SECOND_FIXTURES / "expected.json").read_bytes())
SECRETS = ("hunter2!x", "4111 1111 1111 1111")


@pytest.fixture(autouse=True)
def second_home(home):
    shutil.copytree(SECOND_FIXTURES / "home", home, dirs_exist_ok=True)
    shutil.copy(shared.FIXTURES / "home" / "scenarios" / "cafe-sales.yaml", "sales.yaml")


def saved(pattern):
    (path,) = (SECOND_FIXTURES / "home").glob(pattern)
    return json.loads(path.read_bytes())


def masked(value):
    """Secrets may since have been masked, so they are masked on both sides of a comparison."""
    text = json.dumps(value)
    for secret in SECRETS:
        text = text.replace(secret, "[secret]")
    return json.loads(text)


def test_a_run_record():
    (label,) = archive.past_runs()
    assert lost(saved("runs/*.label"), label.model_dump(mode="json")) == []
    record = archive.load(label.key)
    assert lost(saved("runs/*.json"), record.model_dump(mode="json")) == []
    assert {result.name: contexts_in(record, result) for result in record.results} == EXPECTED["run's contexts"]


def test_a_baseline_passes_the_same_run_and_fails_a_worse_one():
    run = f"run sales.yaml --no-answers --baseline {shlex.quote(str(SECOND_FIXTURES / 'baseline.json'))} -s"
    printed(f"{run} hybrid --cost-rise 100%")
    with pytest.raises(AssertionError):
        printed(f"{run} hybrid:tokens=0,keep=0")


def test_a_benchmark_gives_its_figures_beside_the_saved_results():
    old = EXPECTED["benchmark's figures"]["strategies"]
    new = json.loads(printed("bench sales.yaml -s full -s window:turns=1 --json"))["strategies"]
    keys = ("name", "delivered", "evidence_recall")
    assert [[row[key] for key in keys] for row in new] == [[row[key] for key in keys] for row in old]


def test_a_mental_model_with_its_conflicts():
    (name,) = library.names()
    model = library.opened(name)
    found = model.file.read()
    (path,) = (SECOND_FIXTURES / "home").glob("mental-models/*/*.yaml")
    assert (found.problem, found.text) == ("", path.read_text(encoding="utf-8"))
    assert lost(saved("mental-models/*/*.history.json"), found.ledger.model_dump(mode="json")) == []
    conflicts = [[pair.earlier.text, pair.later.text] for pair in model.file.conflicts()]
    assert conflicts == EXPECTED["mental model's conflicts"]


def test_a_chat_with_a_fork_and_an_undo_opens_and_goes_on():
    (label,) = chats.list_chats()
    chat = chats.load(label.id)
    assert lost(saved("chats/*/chat.json"), chat.model_dump(mode="json")) == []
    hybrid, _, fork = say(chat, "What is my dog called?", Engine()).columns
    assert "Biscuit" in hybrid.turns[-1].said.assistant, "the request to forget the dog was taken back"
    assert "Biscuit" in fork.turns[-1].said.assistant
    for column in say(chat, "What is my locker code?", Engine()).columns:
        assert "zebra" not in column.turns[-1].said.assistant


@pytest.mark.parametrize("name", shared.SECOND_STORED_AS)
def test_an_agents_memory_with_two_conversations(name, monkeypatch):
    monkeypatch.setattr(users, "_now", lambda: shared.SECOND_CLOCK)
    strategy, old = name.partition(":")[0], masked(EXPECTED["agents"][name])
    (source,) = (SECOND_FIXTURES / "agent-memory").glob(f"*/{strategy}")
    shutil.copytree(source, Path("memory", source.parent.name, strategy))

    memory = memlab.AgentMemory(name, folder="memory", upkeep="extractive")
    export, contexts = masked(memory.export("dana")), masked(contexts_by_conversation(memory))
    memory.close()

    assert not list(Path("memory").rglob("*.damaged"))
    assert lost(old["export"]["turns"], export["turns"]) == []
    assert sorted(export["memories"]) == sorted(old["export"]["memories"])
    if strategy in ("full", "serialized", "window", "clear"):
        assert contexts == old["contexts"]
    for conversation, texts in contexts.items():
        words = [word for word in ("Biscuit", "Lyon", "Moss") if word in "".join(old["contexts"][conversation])]
        assert words and [word for word in words if word not in "".join(texts)] == []
