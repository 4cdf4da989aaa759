import runpy
from pathlib import Path

import pytest

from memlab.base.errors import MemlabError
from memlab.base.text import mentions
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.lab import library
from memlab.lab.inspection.learned import ask_again, events_of, passed_over, versions_of
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.memory.open_memory import OpenMemory
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.memory.strategies.parts.kit import MENTAL_MODEL, Kit
from memlab.mental_model.document import parse
from memlab.mental_model.starting_points import starting_points
from tests.learning.helpers import EUROS, Script, call, entries, model_with, turn

RETRIED = turn("Find it", call("find", "Use lower case", True, id="AB"), call("find", "ok", id="ab"), position=1)
BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def opened(folder, name="mental-model:every=1", upkeep=None, **kit):
    return OpenMemory(parse_spec(name), Kit(folder, upkeep or upkeep_for(Engine()), **kit))


def played(scenario, name="mental-model", **settings):
    record = Run(scenario, [name], Settings(answers=False, **settings)).execute()
    assert record.clean
    return record, record.results[0]


def test_the_file_and_where_each_entry_came_from_survive_a_restart_for_that_user_alone(tmp_path):
    memory = opened(tmp_path)
    memory.remember(turn("Always show amounts in euros."))
    memory.remember(RETRIED)
    context = opened(tmp_path).context("Hello", None)
    assert not context.history and "not a source of truth" in context.stable[0].text
    assert [note.turns for note in context.stable if "euros" in note.text or "lower" in note.text] == [(0,), (1,)]
    assert not opened(tmp_path, user_id="other").context("Hello", None).text


def test_persist_and_prune_go_to_the_inner_strategy_while_the_learner_sees_failures(tmp_path):
    name = "mental-model:every=1,persist=true,prune=true"
    opened(tmp_path, name).remember(RETRIED)
    context = opened(tmp_path, name).context("Hello", None)
    assert [len(exchange.tools) for exchange in context.history] == [1]
    assert any("Use lower case" in note.text for note in context.stable)


def test_over_takes_a_strategy_with_options(tmp_path):
    inner = opened(tmp_path, "mental-model:over=summary:keep=2;every=3").strategy.inner.spec
    assert (inner.strategy.id, inner.chosen) == ("summary", {"keep": 2, "every": 3})
    for over, cause in (("windw", "Did you mean window"), ("mental-model", "cannot go underneath")):
        with pytest.raises(MemlabError, match=cause):
            parse_spec(f"mental-model:over={over}")


@pytest.mark.parametrize("over", ["window", "full"])
def test_a_budget_keeps_whole_entries_and_leaves_the_rest_to_the_inner_strategy(tmp_path, over):
    seed = "a:\n" + "".join(f"  - rule number {n} of several\n" for n in range(8))
    memory = opened(tmp_path, f"mental-model:over={over}", mental_model=seed)
    for position in range(30):
        memory.remember(turn("Hello there", position=position))
    whole = {note.text for note in memory.context("", None).stable}
    for budget in range(1, 200, 7):
        context = memory.context("", budget)
        assert context.tokens(memory.kit.count) <= budget
        assert {note.text for note in context.stable} <= whole
    assert len(context.stable) == len(whole) and len(context.history) > 5


def test_the_cooldown_counts_exchanges_and_a_sessions_end_does_the_rest(tmp_path):
    memory = opened(tmp_path, "mental-model:every=4")
    for position in range(9):
        memory.remember(turn("Hello", position=position))
    assert len(memory.kit.upkeep.calls) == 2
    memory.end_session()
    assert len(memory.kit.upkeep.calls) == 3 and not memory.kit.events


def test_a_failed_call_is_reported_and_the_agent_goes_on(tmp_path):
    script = Script("{", "{")
    script.engine.calls_tools = False
    memory = opened(tmp_path, upkeep=script.upkeep, mental_model=EUROS)
    memory.remember(turn("Hello"))
    assert [event.kind for event in memory.kit.events] == ["failure"]
    assert "euros" in memory.context("", None).text


def test_in_a_chat_it_reads_the_named_model_as_it_is_now_and_does_not_learn(tmp_path):
    model = model_with()
    memory = opened(tmp_path, "mental-model:every=1,over=none", named_model="Mine")
    memory.remember(turn("Always answer in French."))
    model.file.save(EUROS.replace("euros", "yen"), EUROS)
    assert "yen" in memory.context("", None).text and entries(model) == ["Show amounts in yen"]


def test_forget_reaches_the_file_and_the_turns_that_wait(tmp_path):
    memory = opened(tmp_path, "mental-model:every=2")
    said = [
        "Never suggest shellfish.",
        "Always use metric units.",
        "I hate shellfish soup.",
        "Forget shellfish.",
    ]
    for position, text in enumerate(said):
        memory.remember(turn(text, position=position))
    assert "metric" in memory.context("", None).text and "shellfish" not in memory.context("", None).text
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"shellfish" in path.read_bytes()]


@pytest.mark.parametrize("start", starting_points().values(), ids=starting_points())
def test_each_starting_points_scenario_shows_it_learning(start):
    record, result = played(library.find(start.scenario))
    document = parse(versions_of(record, result)[-1].text)
    assert all(document.under(name) for name in start.sections if name not in ("schema", "useful_queries"))
    for probe, found in zip(record.scenario.probes, result.probes, strict=True):
        assert found.delivered or probe.kind not in ("preference", "lesson")
        assert not (probe.kind in ("one-time", "exact detail") and mentions(document.text, probe.answers[0]))


def test_a_comparison_starts_empty_or_from_a_named_model_and_can_be_followed_by_turn():
    scenario = Scenario(sessions=[{"turns": [{"user": said} for said in ("Hi there", "Always be brief.", "Bye")]}])
    record, result = played(scenario, "mental-model:every=1")
    assert not parse(versions_of(record, result, 0)[-1].text).entries
    assert [version.reason for version in versions_of(record, result, 1)[1:]] == ["Turn 2: “Always be brief.”"]
    assert [event.turn for event in passed_over(record, result)] == [0, 2]
    assert played(scenario, "mental-model:every=1")[1].events == result.events
    record, result = played(scenario, mental_model=EUROS)
    assert events_of(result, MENTAL_MODEL)[0].text == EUROS + "  - Always be brief\n"


def test_ask_again_gives_the_old_value_before_and_the_new_one_after():
    record, result = played(library.find("sales-analyst"))
    text = versions_of(record, result)[-1].text
    replies = ask_again(Engine(), "Which charts do I prefer?", text, text.replace("bar charts", "line charts"))
    assert "bar" in replies[0].answer and "line" in replies[1].answer


def test_two_hundred_turns_leave_the_file_within_its_limit():
    benchmark = runpy.run_path(str(BENCHMARKS / "learning.py"))
    scenarios = [library.find(str(path)) for path in sorted((BENCHMARKS / "learning_scenarios").glob("*.yaml"))]
    turns, lines = benchmark["longest_file"](scenarios, Engine())
    assert turns >= 200 and lines == 49
