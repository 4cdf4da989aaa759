import asyncio
import logging
import subprocess
import sys
from datetime import datetime, timedelta

import pytest
from pydantic import BaseModel
from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel

import memlab
from memlab import AgentMemory, Context, MemlabError, Strategy
from memlab.memory.runtime import users
from memlab.memory.strategies.parts.catalogue import strategies
from memlab.models.connection import Connection
from memlab.models.messages import message_lines
from memlab.models.tokens import TokenCounter
from tests.stand_in_servers import StandIn


class Spy:
    """A model that notes what it is sent. `script` holds tool calls to make before it replies."""

    def __init__(self, *script):
        self.prompts, self.upkeep, self.script, self.loops = [], [], list(script), set()
        self.model = FunctionModel(self.reply, stream_function=self.stream)

    async def reply(self, messages, info):
        self.loops.add(asyncio.get_running_loop())
        text = f"{info.instructions or ''}\n{''.join(message_lines(messages))}"
        if "summar" in (info.instructions or "").lower() and "Be brief" not in text:
            self.upkeep.append(text)
            return ModelResponse([TextPart("They grow quinces.")])
        self.prompts.append(text)
        self.messages, self.info = messages, info
        return ModelResponse([self.script.pop(0) if self.script else TextPart("Noted.")])

    async def stream(self, messages, info):
        yield (await self.reply(messages, info)).parts[0].content

    def agent(self, memory, **settings):
        return Agent(self.model, instructions="Be brief.", capabilities=[memory], **settings)


def test_the_public_names_are_few_and_all_there():
    assert " ".join(memlab.__all__) == "AgentMemory Context Exchange MemlabError Note Options Processor Strategy"
    assert [getattr(memlab, name).__name__ for name in memlab.__all__] == memlab.__all__
    with pytest.raises(AttributeError, match="AgentMemory"):
        memlab.attach  # noqa: B018


@pytest.mark.parametrize("name", [name for name in strategies() if name != "none"])
def test_every_strategy_carries_a_fact_over_a_restart(name, tmp_path):
    spy = Spy()
    for message in ("My dog is called Biscuit.", "What is my dog called?"):
        memory = AgentMemory(name, folder=tmp_path, budget=500, upkeep="extractive")
        assert spy.agent(memory).run_sync(message).output == "Noted."
        memory.close()
    assert "Biscuit" in spy.prompts[-1]


def test_another_process_reads_the_folder_and_imports_no_streamlit(tmp_path):
    Spy().agent(AgentMemory("window", folder=tmp_path)).run_sync("I live in Lyon.", user_id="dana")
    code = """
import sys, memlab
assert not {"pydantic_ai", "numpy"} & set(sys.modules)
from pydantic_ai import Agent, ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel
echo = FunctionModel(lambda messages, info: ModelResponse([TextPart(str(messages))]))
agent = Agent(echo, capabilities=[memlab.AgentMemory("window", folder=sys.argv[1])])
assert "Lyon" in agent.run_sync("Where?", user_id="dana").output
assert "streamlit" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code, str(tmp_path)], check=True)


def test_two_workers_on_one_folder_see_each_others_turns(tmp_path):
    spy = Spy()
    first, second = (spy.agent(AgentMemory("full", folder=tmp_path)) for _ in range(2))
    for agent, word in zip((first, second, first, second), ("alpha", "beta", "gamma", "delta"), strict=True):
        agent.run_sync(word)
    assert [line for line in spy.prompts[-1].split("\n") if line.startswith("User")] == [
        f"User: {word}" for word in ("alpha", "beta", "gamma", "delta")
    ]


def test_users_stay_apart_when_they_run_at_once_and_outnumber_the_open_memories(monkeypatch):
    monkeypatch.setattr(users, "OPEN_USERS", 2)
    spy = Spy()
    agent = spy.agent(AgentMemory("window"))

    async def chat(user):
        await agent.run(f"I am {user}.", user_id=user)
        await agent.run(f"Who is {user}?", user_id=user)

    async def everyone():
        await asyncio.gather(*(chat(f"../user{n}") for n in range(6)))

    asyncio.run(everyone())
    second = [prompt for prompt in spy.prompts if "Who is" in prompt]
    assert len(second) == 6
    for prompt in second:
        assert prompt.count("I am") == 1
        assert f"I am {prompt.partition('Who is ')[2].partition('?')[0]}." in prompt


def test_a_streamed_run_is_remembered():
    spy = Spy()
    agent = spy.agent(AgentMemory("window"))

    async def chat():
        for message in ("I play the oboe.", "What do I play?"):
            async with agent.run_stream(message) as run:
                await run.get_output()

    asyncio.run(chat())
    assert "oboe.\nAssistant: Noted." in spy.prompts[-1]


def test_tool_calls_come_back_with_their_results_and_the_runs_own_messages_hold_no_memory():
    spy = Spy(ToolCallPart("weather", {"city": "Oslo"}))
    agent = spy.agent(AgentMemory("window"), system_prompt="You are Sunny.")
    agent.tool_plain(name="weather")(lambda city: f"Sleet in {city}")
    first = agent.run_sync("Weather?")
    second = agent.run_sync("And tomorrow?", message_history=first.all_messages())
    kinds = [part.part_kind for message in spy.messages for part in message.parts]
    assert kinds == ["system-prompt", "user-prompt", "tool-call", "tool-return", "text", "user-prompt"]
    assert "Sleet in Oslo" in spy.prompts[-1]
    assert len(second.new_messages()) == 2
    assert len(agent.run_sync("Again?").all_messages()) == 2


def test_a_turn_that_waits_for_approval_is_remembered_once_it_is_over():
    spy = Spy(TextPart("Hello."), ToolCallPart("pay", {}, "c1"))
    agent = spy.agent(AgentMemory("full"), output_type=[str, DeferredToolRequests])
    agent.tool_plain(name="pay", requires_approval=True)(lambda: "Paid in full")
    agent.run_sync("Hi.")
    waiting = agent.run_sync("Pay the bill.")
    approved = DeferredToolResults(approvals={"c1": True})
    agent.run_sync(message_history=waiting.all_messages(), deferred_tool_results=approved)
    assert [spy.prompts[-1].count(text) for text in ("Hi.", "Pay the bill.", "Paid in full")] == [1, 1, 1]
    agent.run_sync("Done?")
    assert [spy.prompts[-1].count(text) for text in ("Hi.", "Pay the bill.", "Paid in full")] == [1, 1, 1]


def test_typed_output_is_remembered_as_the_reply():
    class City(BaseModel):
        name: str

    spy = Spy(*(ToolCallPart("final_result", {"name": name}) for name in ("Turin", "Milan")))
    agent = spy.agent(memory := AgentMemory("window"), output_type=City)
    agent.run_sync("Pick a city.")
    agent.run_sync("Another.")
    assert 'final_result({"name": "Turin"})' in spy.prompts[-1]
    assert memory.context("").text.endswith('User: Another.\nAssistant: {"name":"Milan"}\n')


def test_retrieved_memory_keeps_the_budget_and_is_not_stored_again():
    spy = Spy()
    agent = spy.agent(AgentMemory("vector", budget=60))
    for message in ["My dog is called Biscuit.", *(f"Invoice {n} is paid." for n in range(12)), "My dog's name?"]:
        agent.run_sync(message)
    memory = spy.messages[-1].parts[0].content[0]
    assert "Biscuit" in memory
    assert TokenCounter()(memory) <= 60
    assert memory.count("From earlier") == 1


def test_the_agent_can_search_its_memory_with_a_tool():
    spy = Spy()
    agent = spy.agent(AgentMemory("search-tool"))
    for message in ["My dog is called Biscuit.", *(f"Invoice {n} is paid." for n in range(8))]:
        agent.run_sync(message)
    (tool,) = spy.info.function_tools
    spy.script = [ToolCallPart(tool.name, dict.fromkeys(tool.parameters_json_schema["properties"], "dog"))]
    agent.run_sync("What is my dog called?")
    assert "Biscuit" not in spy.prompts[-2]
    assert any(isinstance(part, ToolReturnPart) and "Biscuit" in part.content for part in spy.messages[-1].parts)


@pytest.mark.parametrize("upkeep", ["agent", "extractive", "other"])
def test_upkeep_is_done_by_the_model_that_was_chosen_on_the_callers_loop(upkeep):
    spy, other = Spy(), Spy()
    agent = spy.agent(AgentMemory("summary:keep=0,every=1", upkeep=other.model if upkeep == "other" else upkeep))
    agent.run_sync("I grow pears and plums on my farm in Kent.")
    agent.run_sync("What do I grow?")
    assert (len(spy.upkeep), len(other.upkeep)) == {"agent": (2, 0), "extractive": (0, 0), "other": (0, 2)}[upkeep]
    assert ("pears" if upkeep == "extractive" else "quinces") in spy.prompts[-1]
    assert len(spy.loops | other.loops) == 1


def test_upkeep_shares_the_agents_http_client_even_at_a_sessions_end():
    with StandIn() as server:
        memory = AgentMemory("episodic")
        agent = Agent(Connection("any", server.openai_url).open(), capabilities=[memory])
        for text in ("I grow pears on my farm in Kent.", "The harvest starts in September."):
            assert agent.run_sync(text).output == "OK."
        replies = len(server.requests)
        memory.end_session_sync()
    assert "pears" in str(server.requests[replies].body)


def test_a_user_can_have_something_forgotten(tmp_path):
    spy = Spy()
    agent = spy.agent(AgentMemory("vector", folder=tmp_path))
    for text in ("My locker code is zebra.", "I grow pears.", "Forget my locker code.", "What is my locker code?"):
        agent.run_sync(text)
    assert "pears" in spy.prompts[-1]
    assert "zebra" not in spy.prompts[-1]


def test_failed_upkeep_is_logged_costs_no_reply_and_is_tried_again(caplog):
    tries = []

    def refuse(messages, info):
        tries.append(1)
        raise ModelHTTPError(401, "other", "wrong key")

    spy = Spy()
    agent = spy.agent(AgentMemory("summary:keep=0,every=1", upkeep=FunctionModel(refuse)))
    with caplog.at_level(logging.WARNING, "memlab"):
        assert [agent.run_sync(text).output for text in ("I grow pears.", "What do I grow?")] == ["Noted."] * 2
    assert "Upkeep failed" in caplog.text
    assert "pears" in spy.prompts[-1]
    assert len(tries) == 2


def test_a_session_ends_when_told_or_after_a_silence(monkeypatch):
    ended, clock = [], [datetime(2026, 3, 2, 9)]
    monkeypatch.setattr(users, "_now", lambda: clock[0])

    class Sessions(Strategy):
        id = "sessions"

        def end_session(self):
            ended.append([turn.session for turn in self.history])

        def context(self, message, budget):
            return Context()

    memory = AgentMemory(Sessions)
    agent = Spy().agent(memory)
    agent.run_sync("One.")
    agent.run_sync("Two.")
    memory.end_session_sync()
    memory.end_session_sync()
    agent.run_sync("Three.")
    clock[0] += timedelta(hours=2)
    agent.run_sync("Four.")
    assert ended == [[0, 0], [0, 0, 1]]


def test_erase_removes_one_users_words_from_the_disk(tmp_path):
    spy, memory = Spy(), AgentMemory("vector", folder=tmp_path)
    agent = spy.agent(memory)
    agent.run_sync("My locker code is zebra.", user_id="ada")
    agent.run_sync("My locker code is walrus.", user_id="bob")
    memory.erase("ada")
    on_disk = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"zebra" not in on_disk
    assert b"walrus" in on_disk
    agent.run_sync("My locker code?", user_id="ada")
    assert "zebra" not in spy.prompts[-1]


@pytest.mark.parametrize(
    ("strategy", "budget", "message"),
    [("windwo", None, "Did you mean window"), ("window", 0, "from 1 up"), (42, None, "not a strategy")],
)
def test_bad_arguments_are_refused_at_once(strategy, budget, message):
    with pytest.raises(MemlabError, match=message):
        AgentMemory(strategy, budget=budget)
