"""`AgentMemory.messages`, for agents on OpenAI's and Anthropic's own clients."""

import asyncio
import copy
import json
import re
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from memlab import AgentMemory, MemlabError
from memlab.memory.runtime import users
from tests.long_term import files_holding
from tests.service.caching import GPT, Claude
from tests.service.helpers import Scripted, by_turn_or_step, refund
from tests.stand_in_servers import Answer, Received

MANUAL = (Path(__file__).parents[2] / "docs" / "extending.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
PAGE = "text " * 60
in_both_forms = pytest.mark.parametrize("form", ["openai", "anthropic"])


def user(text):
    return {"role": "user", "content": text}


def reply(text="Noted."):
    return {"role": "assistant", "content": text}


def step(form, *keys):
    """Parallel calls with their results, and with what only the provider understands."""
    if form == "openai":
        calls = [{"id": key, "type": "function", "function": {"name": "read", "arguments": '{ "n":1}'}} for key in keys]
        results = [{"role": "tool", "tool_call_id": key, "content": f"{key}: {PAGE}"} for key in keys]
        return [{"role": "assistant", "content": None, "tool_calls": calls, "reasoning_content": "Hm."}, *results]
    calls = [{"type": "tool_use", "id": key, "name": "read", "input": {"n": 1}} for key in keys]
    results = [{"type": "tool_result", "tool_use_id": key, "content": f"{key}: {PAGE}"} for key in keys]
    thinking = {"type": "thinking", "thinking": "Hm.", "signature": keys[0]}
    return [reply([thinking, {"type": "text", "text": "Reading. "}, *calls]), user(results)]


def said(memory):
    return [(turn["user"], len(turn["tools"]), turn["assistant"].split()[-1]) for turn in memory.export()["turns"]]


def test_the_manuals_first_example_prints_what_it_says(capsys):
    exec(next(code for code in EXAMPLES if "print(message)" in code), {})
    assert f"```text\n{capsys.readouterr().out}```" in MANUAL


@pytest.mark.parametrize("client", ["OpenAI", "Anthropic"])
def test_the_manuals_tool_loops(client, tmp_path, monkeypatch, capsys):
    answers = [
        Answer("I will look.", [("track", {"order": 7})]),
        Answer(calls=[("track", {"order": 8})]),
        Answer("Lyon."),
    ]
    with Claude(answers, thinks=True) if client == "Anthropic" else GPT(answers) as server:
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv(f"{client.upper()}_API_KEY", "a-key")
        monkeypatch.setenv(f"{client.upper()}_BASE_URL", getattr(server, f"{client.lower()}_url"))
        exec(next(code for code in EXAMPLES if f"import {client}" in code), names := {})
    sent = [server.prompt(request.body) for request in server.requests]
    assert capsys.readouterr().out == "Lyon.\n" and len(sent) == 3 and sent[2][: len(sent[1])] == sent[1]
    assert client == "OpenAI" or str(sent[2]).count("Hm.") == 2
    (turn,) = names["memory"].export("dana")["turns"]
    assert (len(turn["tools"]), turn["assistant"]) == (2, "I will look.\nLyon.")
    names["memory"].close()


@in_both_forms
@by_turn_or_step
def test_untouched_messages_come_back_as_they_were_and_are_taken_in_once(form, steps, tmp_path):
    messages = [{"role": "system", "content": "Be brief."}] if form == "openai" else []
    parts = [[user(" Go. ")], step(form, "a", "b"), step(form, "c"), [reply(), user("Yes")], [reply(), user("Yes")]]
    for more in [*parts, [reply(), user("Again")], step(form, "d"), [reply()]]:
        messages += more
        before, memory = copy.deepcopy(messages), AgentMemory(f"full:{steps}", folder=tmp_path)
        assert memory.messages(messages) == asyncio.run(memory.messages_async(messages)) == messages == before
    assert said(memory) == [("Go.", 3, "Noted."), ("Yes", 0, "Noted."), ("Yes", 0, "Noted."), ("Again", 1, "Noted.")]
    assert memory.messages([user("More")]) == [*(m for m in messages if m["role"] != "system"), user("More")]


@in_both_forms
def test_clearing_alters_only_the_results_and_the_thinking_after_them(form):
    memory, messages = AgentMemory("clear:at=280,keep=2"), [user("Go.")]
    for keys in ("ab", "c", "d", "e"):
        memory.messages(messages)
        messages += step(form, *keys)
    wanted = json.loads(re.sub(rf"[ab]: {PAGE}", "[cleared]", json.dumps(messages)))
    for message in wanted[3::2] if form == "anthropic" else []:
        del message["content"][0]
    assert memory.messages(messages) == wanted


@pytest.mark.parametrize("name", ["fused:steps=true", "vector", "summary:keep=0,every=1,steps=true", "compact:at=200"])
def test_claude_accepts_every_request(name):
    memory, messages = AgentMemory(name, upkeep="extractive"), []
    with Claude(thinks=True) as server:
        for turn in ("I grow pears. Read on.", "What do I grow?"):
            messages.append(user(turn))
            for number in range(4):
                body = {"cache_control": {}, "messages": memory.messages(messages, cache=True)}
                thinking = server.answer(Received("", {}, body)).blocks
                call, result = step("anthropic", f"call_{len(messages)}")
                messages += [reply(thinking + call["content"][1:]), result] if number < 3 else [reply()]
    assert server.refusals == []


@pytest.mark.parametrize("name", ["vector", "facts", "search-tool"])
def test_memory_joins_the_users_message_and_is_not_stored_again_if_it_is_handed_back(name):
    memory = AgentMemory(name, upkeep="extractive")
    memory.messages([user("My dog is called Biscuit."), reply()], "ada", "first")
    (sent,) = memory.messages([user("From your memory: what is my dog called?")], "ada", "second")
    added, own = (block["text"] for block in sent["content"])
    assert added.startswith("[From your memory]") and "Biscuit" in added and own.endswith("called?")
    memory.messages([sent, reply()], "ada", "second")
    assert memory.export("ada")["turns"][-1]["user"] == own
    assert "Biscuit" not in str(memory.messages([user("What is my dog called?")], "bob", "second"))


def test_a_call_after_a_pause_can_be_repeated(monkeypatch):
    memory, messages, clock = AgentMemory("fused:steps=true", budget=12000), [user("Go.")], [datetime(2026, 3, 2)]
    monkeypatch.setattr(users, "_now", lambda: clock[0])
    for number in range(12):
        call, result = step("openai", f"call_{number}")
        memory.messages(messages := [*messages, call, {**result, "content": PAGE * 14}])
    clock[0] += timedelta(minutes=10)
    sent = memory.messages(messages)
    assert len(sent) < len(messages) and memory.messages(messages) == sent


def test_neither_list_is_tied_to_the_memory_after_a_call():
    memory = AgentMemory("full")
    memory.messages([user("One"), reply()])
    messages = [user("Two")]
    for sent in memory.messages(messages):
        sent["content"] = "Altered"
    assert memory.messages(messages) == [user("One"), reply(), user("Two")]
    messages[0]["content"] = "Three"
    assert memory.messages(messages)[-1] == user("Three")


def test_a_list_may_lose_its_oldest_turns():
    memory, messages = AgentMemory("full"), []
    for text in ("Yes", "One", "Two", "Yes", "Three"):
        memory.messages(messages := [*messages[-4:], user(text)])
        messages.append(reply())
    assert [turn[0] for turn in said(memory)] == ["Yes", "One", "Two", "Yes"]


def test_a_picture_is_sent_while_the_caller_has_it_and_is_never_stored(tmp_path):
    picture = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "QUJDRA"}}
    memory, (call, result) = AgentMemory("full", folder=tmp_path), step("anthropic", "a")
    result["content"][0]["content"] = [picture]
    messages = [user([picture, {"type": "text", "text": "Look."}]), call, result, reply(), user("And?")]
    assert memory.messages(messages) == messages
    alone = str(memory.messages([user("And?")]))
    assert alone.count("[file]") == 2 and "Hm." not in alone and not files_holding(tmp_path, "QUJDRA")


@by_turn_or_step
def test_what_the_user_has_forgotten_does_not_come_back_with_the_list(steps, tmp_path):
    memory, messages = AgentMemory(f"window:{steps}", folder=tmp_path), [user("My locker code is Zebra."), reply()]
    for more in ([user("Forget my locker code.")], *(step("openai", key) for key in "abc"), [reply("Zebra is gone.")]):
        memory.messages(messages := messages + more)
    assert "Zebra" not in str(memory.messages([*messages, user("Hello.")])) and not files_holding(tmp_path, "Zebra")


def test_one_memory_serves_every_form():
    spy, memory = Scripted(refund(7)), AgentMemory("full")
    spy.agent(memory).run_sync("Refund order 7.")
    assert "Tool result: Refunded order 7" in memory.messages([user("Hello.")])[2]["content"]
    assert memory.messages([user("Go."), *step("anthropic", "a"), reply()])[2]["content"][0]["type"] == "tool_result"
    roles = [message["role"] for message in memory.messages([user("On."), *step("openai", "b"), reply()])]
    assert roles == ["user", "assistant", "tool", "assistant"] * 3
    spy.agent(memory).run_sync("Thanks.")
    assert spy.prompts[-1].count("Tool call") == 3


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        ("Hello.", "as a list of messages"),
        ([], "as a list of messages"),
        (["Hello."], "Message 1 is not in the form"),
        ([user("Hi."), {"type": "function_call", "name": "read"}], "Message 2 is not in the form"),
        ([user([{"type": "input_text", "text": "Hi."}])], "Message 1 is not in the form"),
        ([user([{"type": "text", "text": 7}])], "Message 1 is not in the form"),
        ([user(7)], "Message 1 is not in the form"),
        ([{"role": "system", "content": "Be brief."}], "nothing that the user said"),
        ([user("Hi."), reply(), user("")], "last message is empty"),
        ([user("Hi."), *step("openai", "a", "b")[:2]], "'b' has no result"),
    ],
)
def test_bad_messages_are_refused_with_the_cause(messages, cause):
    with pytest.raises(MemlabError, match=cause):
        AgentMemory("full").messages(messages)
