"""What a service does with a memory besides running an agent."""

import asyncio
import json
from pathlib import Path

import pytest
from pydantic_ai import Agent

from memlab import AgentMemory, MemlabError
from memlab.importers import read_file
from tests.long_term import files_holding
from tests.service.helpers import Scripted, by_turn_or_step, refund

CALL = {"name": "refund", "args": {"order": 7}, "result": "Refunded"}


@by_turn_or_step
def test_a_context_and_a_turn_need_no_agent(steps):
    memory = AgentMemory(f"window:{steps}")
    memory.remember("Refund order 7.", "Done.", "ada", tools=[CALL])
    wanted = 'User: Refund order 7.\nTool call: refund({"order": 7})\nTool result: Refunded\nAssistant: Done.\n'
    assert memory.context("And?", "ada").text.endswith(wanted)
    assert memory.context("And?", "bob").text == memory.context("And?", "ada", "other").text == ""

    async def in_async_code():
        with pytest.raises(MemlabError, match=r"await memory.context_async\(\)"):
            memory.context("And?", "ada")
        return await memory.context_async("And?", "ada")

    assert asyncio.run(in_async_code()).text.endswith(wanted)


@by_turn_or_step
def test_a_past_is_carried_over_to_another_strategy_and_forgotten_in_both(steps, tmp_path):
    old, new = AgentMemory(f"window:{steps}", folder=tmp_path), AgentMemory("vector", folder=tmp_path)
    agent = Scripted(refund(7)).agent(old)
    agent.run_sync("Refund order 7.", user_id="ada", conversation_id="shop")
    agent.run_sync("My dog is called Biscuit.", user_id="ada")
    exported = json.loads(json.dumps(old.export("ada")))
    assert [(turn["conversation_id"], len(turn["tools"]), turn["assistant"]) for turn in exported["turns"]] == [
        ("shop", 1, "Noted."),
        (None, 0, "Noted."),
    ]
    new.load(exported, "ada")
    held = new.export("ada")
    assert held["turns"] == exported["turns"] and held["other_strategies"] == ["window"]
    assert "Biscuit" in held["memories"][-1]
    with pytest.raises(MemlabError, match="has turns already"):
        new.load(exported, "ada")
    new.forget("my dog", "ada")
    assert not files_holding(tmp_path, "Biscuit") and "Biscuit" not in old.context("", "ada").text


def test_a_past_is_loaded_from_a_file_or_from_messages():
    memory, path = AgentMemory("full"), Path(__file__).parents[1] / "samples" / "chatgpt-conversations.json"
    memory.load(path, "ada")
    assert len(memory.export("ada")["turns"]) == sum(len(found.turns) for found in read_file(path).scenarios)
    memory.load([{"role": "user", "content": "I grow pears."}, {"role": "assistant", "content": "Noted."}], "bob")
    memory.load(Agent(Scripted().model, instructions="Be brief.").run_sync("I grow pears.").all_messages(), "cy")
    for user in ("bob", "cy"):
        assert memory.context("", user).text.endswith("User: I grow pears.\nAssistant: Noted.\n")


@pytest.mark.parametrize(
    ("secret", "other", "topic"),
    [
        ("Meine Adresse ist Lindenweg 4417.", "Ich trinke gern Tee.", "meine Adresse"),
        ("Mon numéro de passeport est 4417.", "J'aime le thé.", "passeport"),
        ("Мой паспорт 4417.", "Я люблю чай.", "паспорт"),
        ("我的护照号码是4417。", "我喜欢喝茶。", "护照"),
        ("제 여권은 4417입니다.", "저는 차를 좋아해요.", "여권"),
        ("Meine Reisepassnummer ist 4417.", "Ich trinke gern Tee.", "Reisepass"),
        ("Номер моего паспорта 4417.", "Я люблю чай.", "паспорт"),
    ],
)
def test_a_topic_is_forgotten_in_any_language(secret, other, topic):
    memory = AgentMemory("vector")
    for message in (secret, other):
        memory.remember(message, "OK.")
    assert secret in str(memory.forget(topic))
    assert [turn["user"] for turn in memory.export()["turns"]] == [other]


def test_bad_input_is_refused_with_its_cause(tmp_path):
    memory = AgentMemory("window")
    for call, cause in [
        (lambda: memory.forget(" "), "Name it in words"),
        (lambda: memory.remember("Hi.", "Hello.", tools=[{"args": {}}]), "name: this key is missing"),
        (lambda: memory.load(tmp_path / "absent.json"), "absent.json"),
        (lambda: memory.load([]), "list of messages"),
        (lambda: memory.load({"memlab_user": 99}), "newer memlab"),
        (lambda: memory.load({"memlab_user": 1, "turns": [{}]}), "export cannot be read"),
        (lambda: AgentMemory("summary").remember("Hi.", "Hello."), "no model can do its upkeep"),
    ]:
        with pytest.raises(MemlabError, match=cause):
            call()
