"""Requests within a tool loop, and the strategies that govern them: in a replay, live, in a chat and in an agent."""

import json

import pytest
from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from memlab import AgentMemory
from memlab.agent.chat import answering, chats, readouts
from memlab.cli import main
from memlab.conversation.context import Exchange, shortened
from memlab.conversation.scenario import ToolCall
from memlab.engine.engine import Engine
from memlab.lab import archive
from memlab.lab.reports.json_data import request_rows
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.models.messages import instructions_of, message_lines
from memlab.models.tokens import TokenCounter
from tests.helpers import cost, played, scenario_of


def page(n):
    return f"Page p{n}x: " + "red green blue " * 30  # a token a word, in either vocabulary


def loop(calls, user="Read the book."):
    return {"user": user, "tools": [{"name": "read", "args": {"n": n}, "result": page(n)} for n in range(calls)]}


def contexts(record, name):
    return [row["context"] for row in request_rows(record) if row["strategy"] == name]


def test_only_steps_bounds_a_tool_loop():
    record = played(scenario_of([loop(60)]), "window", "window:steps=true", "none:steps=true", budget=500)
    whole, bounded, bare = ([request.input for request in result.requests] for result in record.results)
    assert len(whole) == len(bounded) == 61 and whole[-1] > 6000
    assert max(bounded) <= 500 + max(bare) < 650
    last = contexts(record, "window:steps=true")[-1]
    assert last.startswith("User: Read the book.\nTool call") and last.endswith(page(59).strip() + "\n")


def test_full_sends_and_caches_the_same_by_step_as_by_turn():
    record = played(scenario_of([loop(4) | {"assistant": "Done."}, loop(3, "Again.")]), "full", "full:steps=true")
    by_turn, by_step = ([(r.input, r.output, r.unchanged) for r in result.requests] for result in record.results)
    assert by_turn == by_step and contexts(record, "full") == contexts(record, "full:steps=true")
    assert [unchanged for *_, unchanged in by_turn] == [0] + [sent for sent, *_ in by_turn[:-1]]


@pytest.mark.parametrize(
    "name", ["window:steps=true", "clear", "compact", "vector:steps=true", "search-tool:steps=true"]
)
def test_a_saved_record_gives_back_each_request_as_it_was_counted(name):
    record = played(scenario_of([loop(12) | {"assistant": "Done."}, loop(12, "Again.")]), name, budget=600)
    rows = list(request_rows(archive.from_json(archive.to_json(record).encode(), "run")))
    searches = name.startswith("search")
    assert len(rows) == 26 + 2 * searches
    for row in rows:
        assert row["context"].count("Tool call") == row["context"].count("Tool result")
        assert 0 <= row["context_tokens"] - TokenCounter()(row["context"]) <= 20 * searches


def test_clear_frees_in_batches_and_pays_for_each_broken_cache():
    record = played(scenario_of([loop(80)]), "clear:at=5000", "window:steps=true", budget=5000)
    cleared = record.results[0]
    breaks = [
        now for before, now in zip(cleared.requests, cleared.requests[1:], strict=False) if now.unchanged < before.input
    ]
    assert 1 <= len(breaks) <= 3
    last = contexts(record, "clear:at=5000")[-1]
    assert last.count("Tool call") == 80 and "p0x" not in last and "Tool result: [cleared]" in last
    assert all(f"p{n}x" in last for n in (76, 77, 78, 79))
    assert cost(record, "gpt-4o", True).total < 0.8 * cost(record, "gpt-4o", True, number=1).total


def test_compact_summarises_what_clear_drops():
    talk = [("My locker code is 4471 at the Leeds gym.", "Noted."), *[("Go on, please.", "Yes. " * 40)] * 20]
    record = played(scenario_of(talk), "clear:at=400", "compact:at=400")
    assert ["4471" in contexts(record, result.name)[-1] for result in record.results] == [False, True]
    assert [bool(result.upkeep_calls) for result in record.results] == [False, True]


def test_the_record_grows_in_line_with_the_log():
    sizes = [len(archive.to_json(played(scenario_of([loop(n)]), "clear", "full:steps=true"))) for n in (300, 900)]
    assert sizes[1] < 3.5 * sizes[0]


def test_what_was_said_with_a_step_is_that_requests_output_and_pauses_are_kept():
    logged = [{"said": "Let me look.", "time": "2026-03-02 10:00"}, {"time": "2026-03-02 10:07"}]
    turn = loop(1) | {"assistant": "Let me look.\n\nIt is long.", "requests": logged}
    cut_short = loop(1) | {"requests": logged[1:]}
    record = played(scenario_of([turn, cut_short]), "full")
    first, reply, unanswered = record.results[0].requests
    assert (reply.output, reply.pause, unanswered.pause) == (TokenCounter()("It is long."), 420, 0)
    assert "Assistant: Let me look.\nTool call" in contexts(record, "full")[1] and first.pause is None


def test_a_cut_result_keeps_its_end():
    result = "Running tests\n" + "ok\n" * 500 + "FAILED test_tide"
    short = shortened(Exchange(0, "Test it.", "", (ToolCall(name="run", result=result),)), 60, TokenCounter())
    assert "Running tests" in short.text and "FAILED test_tide" in short.text


def test_the_command_counts_every_request_with_its_tool_definitions(tmp_path, capsys):
    tool = {"name": "read", "description": "Read one page of the book. " * 20, "parameters": {"type": "object"}}
    (tmp_path / "log.yaml").write_text(scenario_of([loop(2)], tool_definitions=[tool]).to_yaml(), encoding="utf-8")
    out = tmp_path / "requests.jsonl"
    flags = ["-s", "full", "--no-answers", "--json", "--caching", "--requests-out", str(out)]
    assert main(["run", str(tmp_path / "log.yaml"), *flags]) == 0
    (found,) = json.loads(capsys.readouterr().out)["strategies"]
    rows = [json.loads(text) for text in out.read_text(encoding="utf-8").splitlines()]
    assert found["input_tokens"] == found["request_tokens"][:1] and found["input_tokens"][0] > 140
    assert found["billed_input_tokens"] == sum(found["request_tokens"])
    assert [(row["turn"], row["step"], len(row["calls"])) for row in rows] == [(1, 1, 1), (1, 2, 1), (1, 3, 0)]


def test_a_plug_in_cannot_give_steps_another_meaning(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(
        "import memlab\n"
        "class Mine(memlab.Options):\n    steps: int = 4\n"
        "class Clear(memlab.Strategy):\n    id, Options = 'mine', Mine\n"
        "    def context(self, message, budget):\n        return memlab.Context()\n",
        encoding="utf-8",
    )
    monkeypatch.setenv("MEMLAB_PLUGINS", str(tmp_path / "mine.py"))
    assert "The option `steps` has a meaning in every strategy" in parse_spec("mine:steps=2").strategy.problem
    monkeypatch.delenv("MEMLAB_PLUGINS")
    assert parse_spec("clear").options.governs_steps() and parse_spec("mental-model:over=clear").options.governs_steps()


def caller(prompts, tool, arguments, calls=4):
    """A model that makes so many calls in a row, replies, and starts again."""

    def respond(messages, info):
        prompts.append(instructions_of(info.model_request_parameters) + "".join(message_lines(messages)))
        n = len(prompts)
        return ModelResponse([ToolCallPart(tool, arguments(n)) if n % (calls + 1) else TextPart("Done.")])

    return FunctionModel(respond)


def calls_in(prompts):
    return [prompt.count("Tool call") for prompt in prompts]


def sums(prompts):
    return Engine(model=caller(prompts, "compute_stats", lambda n: {"numbers": [n, 1]}))


WINDOW, SENT = "window:steps=true,turns=1", [0, 1, 2, 2, 2]


def test_an_agent_sends_what_a_replay_would():
    prompts = []
    agent = Agent(caller(prompts, "read", lambda n: {"n": n}), capabilities=[AgentMemory(WINDOW)])
    agent.tool_plain(name="read")(page)
    assert len(agent.run_sync("Read the book.").all_messages()) == 10
    turn = {
        "user": "Read the book.",
        "tools": [{"name": "read", "args": {"n": n}, "result": page(n)} for n in (1, 2, 3, 4)],
    }
    replayed = contexts(played(scenario_of([turn]), WINDOW), WINDOW)
    assert [prompt.split() for prompt in prompts] == [text.split() for text in replayed] and calls_in(prompts) == SENT


def test_an_agent_that_waits_for_approval_remembers_each_step_once():
    prompts, memory = [], AgentMemory("full:steps=true")
    model = caller(prompts, "read", lambda n: {"n": n})
    agent = Agent(model, capabilities=[memory], output_type=[str, DeferredToolRequests])
    agent.tool_plain(name="read", requires_approval=True)(page)
    result = agent.run_sync("Read the book.")
    while isinstance(result.output, DeferredToolRequests):
        approvals = DeferredToolResults(approvals={call.tool_call_id: True for call in result.output.approvals})
        result = agent.run_sync(message_history=result.all_messages(), deferred_tool_results=approvals)
    agent.run_sync("Again.")
    assert calls_in(prompts) == [0, 1, 2, 3, 4, 4] and prompts[-1].count("Read the book.") == 1


def test_a_live_run_is_governed_by_step():
    prompts = []
    scenario = scenario_of([("Add them up.", "")], toolset="sales-analyst")
    record = played(scenario, WINDOW, engine=sums(prompts), live=True)
    record = archive.from_json(archive.to_json(record).encode(), "run")
    assert calls_in(prompts) == calls_in(contexts(record, WINDOW)) == SENT


def test_a_chat_is_governed_by_step():
    prompts = []
    chat = chats.Chat(columns=[chats.Column(strategy="window:steps=true,turns=2")], setup={"toolset": "sales-analyst"})
    for message in ("Add them up.", "Again."):
        answering.answer(chat.id, answering.post(chat, message), sums(prompts))
    (column,) = chats.load(chat.id).columns
    assert calls_in(prompts) == [0, 1, 2, 3, 3, 1, 2, 2, 3, 3] and column.step_turns == [0] * 5 + [1] * 5
    assert readouts.first_request(column, column.turns[1])["History"].count("Tool call") == 1
