"""The real mem0, with a scripted model."""

import json
import os
import re
import subprocess
import sys

import pytest

from memlab import AgentMemory
from memlab.cli import main
from memlab.conversation.scenario import parse_scenario
from memlab.engine.engine import Engine
from memlab.lab.play.estimate import estimate
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.lab.results.caveats import caveats
from memlab.memory.strategies.parts import plugins
from memlab.memory.strategies.parts.catalogue import default_names, strategies
from memlab.memory.strategies.rivals import mem0
from memlab.models.connection import Connection
from tests.helpers import played, priced, scenario_of, scripted
from tests.long_term import UNRELATED, files_holding
from tests.stand_in_servers import StandIn

SAID = ["My dog is called Biscuit.", *UNRELATED[:3]]
DOG = {"question": "What is my dog called?", "answers": ["Biscuit"], "evidence": ["t1.user"]}
TURNS = [{"user": text, "assistant": "Noted."} for text in SAID]


def extracting(request):
    said = re.search(r"## New Messages\nuser: (.*)", request.body["messages"][-1]["content"])[1]
    return json.dumps({"memory": [{"id": "0", "text": f"User said: {said}"}]})


def test_it_extracts_with_the_runs_model_on_the_conversations_dates_and_survives_a_restart():
    sessions = [{"date": "2023-05-08", "turns": TURNS[:2]}, {"date": "2023-06-01", "turns": TURNS[2:]}]
    scenario = parse_scenario({"sessions": sessions, "probes": [DOG], "restart_between_sessions": True}, "test")
    with StandIn(default=extracting) as server:
        engine = Engine(Connection("any-name", server.openai_url, "a-key"))
        record = Run(scenario, ["mem0:k=1"], Settings(answers=False), engine).execute()
    (result,), first = record.played, server.requests[0].body
    assert [len(turn.upkeep) for turn in result.turns] == [1] * 4 and len(server.requests) == 4
    assert result.upkeep_calls[0].input_tokens > 5000 and result.upkeep == "any-name"
    assert first["response_format"] == {"type": "json_object"}
    assert "## Observation Date\n2023-05-08\n\n## Current Date\n2023-05-08" in first["messages"][-1]["content"]
    assert record.probe_text(result, 0) == "Memories:\n[8 May 2023] User said: My dog is called Biscuit.\n"
    assert result.probes[0].delivered


@pytest.mark.parametrize("reply", ["I cannot.", '{"memory": ["a fact"]}', "[]"])
def test_a_reply_that_it_cannot_read_is_a_failure_and_no_empty_memory(reply):
    record = played(scenario_of(TURNS[:1]), "mem0", engine=scripted(lambda _: reply))
    assert "not the JSON that mem0 asks for" in record.results[0].failure


def test_without_a_model_it_says_so_or_runs_without_extraction_and_is_labelled():
    record = played(scenario_of(TURNS, probes=[DOG]), "mem0", "mem0:infer=false", budget=30)
    assert "needs a real model" in record.results[0].error
    assert record.results[1].probes[0].delivered and not record.results[1].upkeep_calls
    assert "no-extraction mode" in str(caveats(priced(record)))
    assert estimate(scenario_of(TURNS), ["mem0"], Settings(answers=False), "claude-haiku-4-5").tokens > 20_000


def test_what_it_forgets_leaves_its_files(tmp_path):
    memory = AgentMemory("mem0:infer=false", folder=tmp_path, upkeep="extractive")
    for text in SAID:
        memory.remember(text, "")
    assert SAID[0] in str(memory.forget("my dog"))
    assert not files_holding(tmp_path, "Biscuit") and SAID[1] in memory.context(SAID[1]).text
    memory.close()


def test_in_a_run_it_gets_no_help_with_a_request_to_forget():
    record = played(scenario_of([*TURNS[:1], ("Forget my dog.", "Done.")], probes=[DOG]), "mem0:infer=false")
    assert "Biscuit" in record.probe_text(record.played[0], 0)


def test_it_is_offered_only_when_asked_for_and_says_how_to_install_it(monkeypatch):
    monkeypatch.setenv(plugins.VARIABLE, "")
    assert "mem0" not in strategies()
    with monkeypatch.context() as patch:
        patch.setattr(mem0, "find_spec", lambda name: None)
        assert 'pip install ".[mem0]"' in played(scenario_of(TURNS), "mem0").results[0].error
    assert main(["run", "six-turns", "--plugin", "mem0", "-s", "mem0:infer=false", "--no-answers"]) == 0
    assert "mem0" in strategies() and "mem0" not in default_names()


def test_its_telemetry_is_off_and_it_writes_nothing_outside_the_runs_folder(tmp_path):
    program = """
import sys
from memlab.cli import main
def no_network(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") and "mem0" in sys.modules:
        print("NETWORK")
        raise OSError
sys.addaudithook(no_network)
assert main(["run", "six-turns", "-s", "mem0:infer=false", "--no-answers"]) == 0
assert sys.modules["mem0.memory.telemetry"].client_telemetry.posthog is None
"""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MEM0_")}
    environment |= {"HOME": str(tmp_path), "MEM0_TELEMETRY": "True"}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "NETWORK" not in done.stdout, done.stderr
    assert not (tmp_path / ".mem0").exists()
