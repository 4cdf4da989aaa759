import json

import pytest

from memlab.base.errors import MemlabError
from memlab.cli import main
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.lab import archive, library
from memlab.lab.play.estimate import estimate
from memlab.lab.play.live import score_tools
from memlab.lab.play.record import Settings
from memlab.lab.play.run import CONCURRENT_CALLS, Run
from memlab.lab.results.live_scores import live_totals
from memlab.memory import recall
from memlab.models.connection import Connection
from memlab.models.tokens import TokenCounter
from tests.agent.helpers import Scripted
from tests.stand_in_servers import Answer, StandIn

REVENUE = "get_quarterly_revenue"


def scenario_of(*turns, **rest):
    return Scenario(sessions=[{"turns": [{"user": t} if isinstance(t, str) else t for t in turns]}], **rest)


def asking(message, *tools):
    return {"user": message, "tools": [{"name": name, "result": "6.3"} for name in tools], "assistant": "It was 6.3."}


def live(scenario, names, engine=None, **settings):
    return Run(scenario, names, Settings(live=True, answers=False, **settings), engine).execute()


@pytest.mark.parametrize(
    ("called", "scores"),
    [(["a", "b"], (True, 1)), (["b", "a"], (True, 0.5)), (["a"], (False, 2 / 3)), ([], (False, 0))],
)
def test_choice_and_order_are_scored_apart(called, scores):
    assert score_tools(["a", "b"], called) == pytest.approx(scores)


def test_the_model_writes_the_replies_and_its_tools_are_scored():
    scenario = scenario_of(asking("Q1?", REVENUE), asking("Growth?", "compare_quarters"), toolset="sales-analyst")
    script = Scripted([(REVENUE, {"quarter": "spring"})], [(REVENUE, {"quarter": "Q1"})], "My own words.", "No idea.")
    record = archive.from_json(archive.to_json(live(scenario, ["full"], script.engine())).encode(), "run")
    (result,), (totals,) = record.results, live_totals(record)

    assert "My own words." in record.context(result, result.turns[1].sent).text
    assert "It was 6.3" not in str(script.prompts)
    assert [(turn.live.choice, turn.live.steps, turn.live.retries) for turn in result.turns] == [
        (True, 3, 1),
        (False, 1, 0),
    ]
    assert (str(totals.choice), totals.steps, totals.retries) == ("1 of 2", 4, 1)
    requests = [(request.input, request.output) for request in result.requests]
    assert requests == [(call.input_tokens, call.output_tokens) for call in result.replies]
    assert [turn.input_tokens for turn in result.turns] == [turn.requests[0].input for turn in result.turns]


def test_a_failed_reply_is_an_error_and_leaves_every_strategys_score():
    scenario = scenario_of(asking("Hi"), asking("Q1?", REVENUE), toolset="sales-analyst")
    with StandIn(default=lambda got: Answer(status=400) if len(got.body["messages"]) > 2 else "Hello.") as server:
        record = live(scenario, ["full", "none"], Engine(Connection("gpt-4o", server.openai_url)))
    failed = record.results[0].turns[1]
    assert (failed.live.ending, failed.live.choice) == ("error", None)
    assert failed.requests[0].input > record.results[0].turns[0].input_tokens
    assert [(str(totals.choice), totals.errors) for totals in live_totals(record)] == [("1 of 1", 1), ("1 of 1", 0)]
    assert not record.clean


def test_an_overflow_is_the_strategys_result():
    record = live(scenario_of(*["word " * 40] * 4), ["full", "none"], context_limit=100)
    assert [totals.overflows for totals in live_totals(record)] == [2, 0]
    assert record.clean


def test_a_providers_overflow_counts_as_a_miss():
    with StandIn(Answer("The maximum context length is exceeded.", status=400)) as server:
        scenario = scenario_of(asking("Q1?", REVENUE), toolset="sales-analyst")
        record = live(scenario, ["full"], Engine(Connection("gpt-4o", server.openai_url)))
    assert [(str(totals.choice), totals.overflows) for totals in live_totals(record)] == [("0 of 1", 1)]


def test_a_probe_about_a_scripted_reply_is_unscored():
    evidence = [["t1.user"], ["t1.assistant"], ["t1.tools"], ["t1"], []]
    probes = [{"question": "What?", "answers": ["6.3"], "evidence": found} for found in evidence]
    (result,) = live(scenario_of(asking("Q1?", REVENUE), probes=probes), ["full"], Scripted().engine()).results
    assert [probe.scorable for probe in result.probes] == [True, False, False, False, False]
    assert {(probe.verdict, probe.delivered) for probe in result.probes[1:]} == {("unscored", None)}


def test_without_a_toolset_there_are_no_tools_and_no_scores():
    script = Scripted()
    record = live(scenario_of(asking("Q1?", REVENUE)), ["full"], script.engine())
    assert (script.tools_offered(), live_totals(record)[0].choice.value) == ([], None)
    with pytest.raises(MemlabError, match="no toolset 'sails'"):
        live(scenario_of("Hi", toolset="sails"), ["full"])


def test_the_estimate_counts_the_tool_schemas():
    scenario = scenario_of("One.", "Two.", toolset="sales-analyst")
    (result,) = live(scenario, ["full"], Scripted().engine()).results
    expected = estimate(scenario, ["full"], Settings(live=True, answers=False), "gpt-4o")
    assert expected.tokens >= sum(call.input_tokens for call in result.replies) > 600


def test_strategies_run_together_within_a_limit():
    with StandIn(default=Answer("Yes.", delay=0.25)) as server:
        names = [f"window:turns={n}" for n in range(CONCURRENT_CALLS + 2)]
        record = live(scenario_of("One.", "Two."), names, Engine(Connection("gpt-4o", server.openai_url)))
    assert record.clean
    assert 1 < server.most_at_once <= CONCURRENT_CALLS


def test_a_cap_keeps_the_turns_played_and_a_rerun_pays_only_for_the_rest():
    scenario = scenario_of(*(f"Message {n}." for n in range(6)))
    with StandIn(default=Answer("Yes.", usage=(40_000, 0))) as server:  # ten cents a call
        capped = Engine(Connection("gpt-4o", server.openai_url))
        capped.cap_spending(0.35, None)
        record = live(scenario, ["full"], capped)
        assert "spending cap" in record.stopped
        assert live_totals(record)[0].turns == len(server.requests) == 3

        again = live(scenario, ["full"], Engine(Connection("gpt-4o", server.openai_url)))
    assert again.clean
    assert len(server.requests) == 6
    assert [call.resumed for call in again.results[0].replies] == [True] * 3 + [False] * 3


def test_search_tool_pays_for_one_search_a_turn_in_replay_and_for_its_own_live():
    scenario = scenario_of("My locker code is 4417.", "I like green tea.", "What is my locker code?")
    (replayed,) = Run(scenario, ["search-tool:keep=1"], Settings(answers=False)).execute().results
    assert [len(turn.requests) for turn in replayed.turns] == [2, 2, 2]
    assert replayed.turns[0].instructions == TokenCounter()(recall.schema())

    record = live(scenario, ["search-tool:keep=1"])
    (result,) = record.results
    assert [len(turn.requests) for turn in result.turns] == [1, 1, 2]
    assert [bool(turn.sent.retrieved) for turn in result.turns] == [False, False, True]
    assert result.turns[0].instructions == replayed.turns[0].instructions
    assert "4417" in result.held[2].assistant


def test_a_learned_lesson_saves_a_failed_call_after_a_restart():
    session = {"turns": [asking("What was revenue in the holiday quarter?", REVENUE)]}
    record = live(Scenario(sessions=[session, session], toolset="sales-analyst"), ["window", "mental-model"])
    assert [[turn.live.retries for turn in result.turns] for result in record.results] == [[1, 1], [1, 0]]


def test_the_bundled_support_scenario_live_from_the_command_line(capsys):
    assert main(["run", "product-support", "--live", "--no-answers", "-s", "window", "-s", "none", "--json"]) == 0
    window, none = (strategy["live"] for strategy in json.loads(capsys.readouterr().out)["strategies"])
    assert window["scored"] == len(library.find("product-support").turns)
    assert 1 == window["tool_choice"] > none["tool_choice"] > 0.5
