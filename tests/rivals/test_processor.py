"""A history processor is sent, and pays for, just what it would in a real pydantic-ai agent."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from pydantic_ai import Agent
from pydantic_ai.capabilities import AbstractCapability, CompactionResult, CompactionThreshold, NativeCompaction
from pydantic_ai.messages import CompactionPart, ModelRequest, ModelResponse, TextPart, ToolCallPart, UserPromptPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai_harness import ClearToolResults, SlidingWindowCompaction, SummarizingCompaction, WarnNearLimits

from memlab import AgentMemory, Processor
from memlab.cli import main
from memlab.engine.engine import Engine
from memlab.lab import contract
from memlab.lab.play.estimate import estimate
from memlab.lab.play.record import Settings
from memlab.memory.strategies.parts import plugins
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.memory.strategies.rivals.processor import _capabilities
from memlab.models.messages import message_lines
from tests.helpers import played, scenario_of, scripted, small_talk
from tests.long_term import files_holding
from tests.service.helpers import Scripted
from tests.stand_in_servers import StandIn

DOG = {"question": "What is my dog called?", "answers": ["Biscuit"], "evidence": ["t1.user"]}
TALK = [("My dog is called Biscuit.", "Noted."), *small_talk(7)]
LOOPS = [
    {
        "user": f"Task {turn}.",
        "tools": [{"name": "read", "args": {"n": 3 * turn + n}, "result": f"Page {3 * turn + n}."} for n in range(3)],
        "assistant": "Done.",
    }
    for turn in range(3)
]


@pytest.fixture
def enter(monkeypatch):
    """Register a rival whose processor `make` gives."""

    def entered(make, **attributes):
        rival = type("Rival", (Processor,), {"id": "rival", "processor": lambda self: make(), **attributes})
        monkeypatch.setitem(plugins.built_in(), "rival", rival)
        return rival

    return entered


def summarising():
    return SummarizingCompaction(max_messages=6, keep_messages=2, preserve_first_user_message=False)


def made_anew(messages):
    return [
        ModelRequest([UserPromptPart(m.parts[0].content)]) if m.parts[0].part_kind == "user-prompt" else m
        for m in messages
    ]


def about_the_message(messages):
    task = messages[-1].parts[0].part_kind == "user-prompt" and messages[-1].parts[0].content
    return messages[-1:] if task == "Task 2." else messages


def requests_of(record):
    (result,) = record.played
    return [record.request(result, n, found).text for n, turn in enumerate(result.turns) for found in turn.requests]


@pytest.mark.parametrize(
    "make",
    [
        lambda: SlidingWindowCompaction(max_messages=7, keep_messages=5, preserve_first_user_message=False),
        lambda: ClearToolResults(max_messages=1, keep_pairs=2),
        lambda: [ClearToolResults(max_messages=1, keep_pairs=1), about_the_message],
    ],
)
def test_each_request_is_what_a_real_agent_sends(enter, make):
    sent = []

    def reply(messages, info):
        sent.append("".join(message_lines(messages)))
        turn, step = divmod(len(sent) - 1, 4)
        return ModelResponse([ToolCallPart("read", {"n": 3 * turn + step}) if step < 3 else TextPart("Done.")])

    agent = Agent(FunctionModel(reply), capabilities=_capabilities(make() if isinstance(make(), list) else [make()]))
    agent.tool_plain(name="read")(lambda n: f"Page {n}.")
    history = []
    for turn in LOOPS:
        history = agent.run_sync(turn["user"], message_history=history).all_messages()
    enter(make)
    replayed = requests_of(played(scenario_of(LOOPS), "rival:steps=true"))
    # memlab always sends the turn's own message, which a window may have cut.
    assert [re.sub("User: .*\n", "", text) for text in replayed] == [re.sub("User: .*\n", "", text) for text in sent]
    assert len(set(map(len, sent))) > 3 and sent[-1].count("Page") < 9


def test_a_summary_is_paid_for_once_outlasts_a_restart_and_is_scored_without_naming_turns(enter):
    enter(summarising)
    prompts = []
    engine = scripted(lambda prompt: prompts.append(prompt) or "Their pet: Biscuit.")
    scenario = scenario_of(TALK[:5], TALK[5:], probes=[DOG], restart_between_sessions=True)
    record = played(scenario, "rival:persist=true", engine=engine, answers=False)
    (result,) = record.played
    assert [len(turn.upkeep) for turn in result.turns] == [0, 0, 0, 1, 0, 1, 0, 1]
    assert len(prompts) == 3 and result.upkeep == engine.connection.model
    assert "Biscuit" in requests_of(record)[-1] and "Remark number 2" not in requests_of(record)[-1]
    assert result.probes[0].delivered


def test_a_probe_pays_for_its_own_summary_and_leaves_no_trace(enter):
    enter(summarising)
    asked, unasked = (
        played(scenario_of(TALK[:5], probes=probes), "rival", engine=scripted(lambda _: "Gist."), answers=False)
        for probes in ([DOG | {"after": "t3"}], [])
    )
    assert requests_of(asked) == requests_of(unasked)
    assert len(asked.played[0].probes[0].calls) == len(asked.played[0].upkeep_calls) == 1


class Compacting(AbstractCapability):
    async def compact_history(self, ctx, request):
        part = CompactionPart("A dog: Biscuit.")
        return CompactionResult(messages=[ModelRequest([part]), request.messages[-1]], part=part, handler="mine")


@pytest.mark.parametrize(
    ("make", "last"),
    [
        (lambda: [CompactionThreshold(tokens=12), Compacting()], "A dog: Biscuit.\nUser: Remark number 1.\n"),
        (lambda: made_anew, "".join(f"User: {u}\nAssistant: {a}\n" for u, a in TALK[:2]) + "User: Remark number 1.\n"),
        (
            lambda: lambda messages: [replace(m) for m in messages[-2:]],
            "Assistant: Reply number 0.\nUser: Remark number 1.\n",
        ),
    ],
)
def test_messages_that_a_processor_makes_are_sent_once_and_in_order(enter, make, last):
    enter(make)
    assert requests_of(played(scenario_of(TALK[:3]), "rival"))[-1] == last


def test_what_a_processor_adds_to_the_message_is_counted(enter):
    enter(lambda: WarnNearLimits(max_context_tokens=10))
    assert requests_of(played(scenario_of(TALK[:3]), "rival"))[-1].count("[WarnNearLimits]") == 1


def test_a_model_of_its_own_is_counted_by_the_usage_that_it_shares(enter):
    own = FunctionModel(lambda messages, info: ModelResponse([TextPart("Gist.")]))
    enter(lambda: SummarizingCompaction(model=own, max_messages=6, keep_messages=2))
    (result,) = played(scenario_of(TALK[:4]), "rival").played
    assert result.upkeep == "reported" and result.upkeep_calls[0].input_tokens > 100


@pytest.mark.parametrize(
    ("make", "cause"), [(summarising, "needs a real model"), (NativeCompaction, "cannot be replayed"), (int, "gave 0")]
)
def test_what_cannot_be_played_says_why(enter, make, cause):
    enter(make)
    assert cause in played(scenario_of(TALK), "rival").results[0].error


def test_its_calls_are_in_the_estimate(enter):
    enter(summarising)
    found = estimate(scenario_of(TALK), ["rival"], Settings(answers=False), "claude-haiku-4-5")
    assert found.calls == 3 and not found.left_out


def test_a_live_run_by_step(enter):
    enter(summarising)
    record = played(scenario_of(TALK[:5]), "rival:steps=true", engine=scripted(lambda _: "Gist."), live=True)
    assert len(record.played[0].upkeep_calls) == 1


def test_in_an_application_it_uses_the_users_model_and_forgets(enter, tmp_path):
    spy, memory = Scripted(), AgentMemory(enter(summarising), folder=tmp_path)
    agent = spy.agent(memory)
    usages = [agent.run_sync(message).usage.requests for message, _ in TALK[:4]]
    assert usages == [1, 1, 1, 2] and "A summary." in spy.prompts[-1]
    memory.forget("Remark number 2")
    assert not files_holding(tmp_path, "Remark number 2")


def test_the_manuals_example(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs" / "rivals.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(plugins.VARIABLE, "")
    Path("today.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], encoding="utf-8")
    command = re.search(r"^memlab (run .*today.py.*)", page, re.MULTILINE)[1]
    with StandIn(default="Gist.") as server:
        assert main(re.sub(r"http://localhost:\d+/v1", server.openai_url, command).split()) == 0
    assert "summariz" in str(server.requests[0].body) and "unknown" not in capsys.readouterr().out
    Path("six.py").write_text(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[1], encoding="utf-8")
    assert main(re.search(r"^memlab (run .*six.py.*)", page, re.MULTILINE)[1].split()) == 0
    assert "last-six" in capsys.readouterr().out


@pytest.mark.parametrize("check", [contract.users_never_mix, contract.takes_odd_turns, contract.takes_steps])
def test_it_keeps_the_contract(enter, check):
    enter(lambda: SlidingWindowCompaction(max_messages=12, keep_messages=6))
    assert not contract.run_check(check, parse_spec("rival:steps=true"), Engine()).problem
