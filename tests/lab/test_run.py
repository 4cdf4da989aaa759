import pytest
from pydantic_ai.exceptions import ModelContextWindowExceededError, ModelHTTPError

from memlab.lab import archive, library
from memlab.lab.bills.spent import spent_on
from memlab.lab.play.cache import ResultCache
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.lab.reports import json_data
from memlab.lab.results.problems import problems
from memlab.lab.results.verdict import choice, verdict
from memlab.memory.strategies.parts.catalogue import default_names, strategies
from memlab.models.prices import find_price
from tests.helpers import played, priced, scenario_of, scripted, small_talk, totals_of

FACT = ("My locker code is 4471.", "Noted.")
PROBE = {"question": "What is my locker code?", "answers": ["4471"], "evidence": ["t1.user"]}


def figures(record):
    return json_data.summary(priced(record, "claude-haiku-4-5"))["strategies"], list(json_data.probe_rows(record))


@pytest.fixture(scope="module")
def sales():
    return library.find(library.DEFAULT)


def test_no_strategy_can_see_a_probes_answer_or_evidence():
    scenario = library.find("six-turns")
    other_key = [
        probe.model_copy(update={"answers": ("zanzibar",), "stale": ("x",), "evidence": ("t4",), "kind": "other"})
        for probe in scenario.probes
    ]
    contexts = [
        [row["context"] for row in json_data.probe_rows(played(version, *strategies(), budget=60))]
        for version in (scenario, scenario.changed(probes=other_key))
    ]
    assert len(contexts[0]) == len(strategies()) * len(scenario.probes)
    assert contexts[0] == contexts[1]


def test_probes_change_no_memory_and_two_runs_agree(sales):
    first, again, unprobed = (played(version, *strategies()) for version in (sales, sales, sales.changed(probes=[])))
    assert not problems(priced(first))
    assert figures(first) == figures(again)
    for probed, bare in zip(first.results, unprobed.results, strict=True):
        sent = [
            [record.context(r, turn.sent).text for turn in r.turns] for record, r in ((first, probed), (unprobed, bare))
        ]
        assert sent[0] == sent[1], probed.name


def test_the_record_counts_the_text_that_it_shows(sales):
    run = Run(sales, list(strategies()), Settings(answers=False, budget=150))
    for row in json_data.probe_rows(archive.from_json(archive.to_json(run.execute()).encode(), "run")):
        assert row["context_tokens"] == pytest.approx(run.engine.count(row["context"]), abs=2)
        assert row["context_tokens"] <= 150 or strategies()[row["strategy"]].ignores_budget


def test_in_the_default_comparison_each_plain_strategy_has_a_weakness(sales):
    found = totals_of(played(sales, *default_names()), find_price("claude-haiku-4-5"))
    assert len(found) <= 7
    dearest = max(found, key=lambda total: total.cost.total)
    assert {s.name for s in found if s.delivered.value == 1 and s is not dearest} <= {"fused"}
    assert min(found, key=lambda total: total.cost.total).name != "fused"


@pytest.mark.parametrize(
    ("name", "settings", "verdict"),
    [
        ("full", {}, "lost-at-restart"),
        ("full", {"restarts": False}, "unscored"),
        ("full:persist=true", {}, "unscored"),
        ("serialized", {}, "unscored"),
        ("serialized", {"context_limit": 30}, "overflow"),
        ("none", {}, "not-stored"),
        ("window:turns=2", {}, "not-stored"),
        ("vector:k=0", {}, "not-retrieved"),
        ("vector", {}, "unscored"),
        ("summary:every=1,keep=0", {}, "lost-at-restart"),
        ("summary:every=1,keep=0,persist=true", {}, "unscored"),
    ],
)
def test_a_miss_gets_its_cause(name, settings, verdict):
    scenario = scenario_of([FACT, *small_talk(4)], small_talk(1), probes=[PROBE])
    (probe,) = played(scenario, name, **settings).results[0].probes
    assert (probe.verdict, probe.delivered) == (verdict, verdict == "unscored")


def test_a_probe_is_asked_at_its_turn_and_sees_nothing_later():
    record = played(scenario_of([FACT, *small_talk(3)], probes=[PROBE | {"after": "t2"}]), "full")
    assert [turn.position for turn in record.context(record.results[0], record.results[0].probes[0].sent).history] == [
        0,
        1,
    ]


def test_a_failed_call_is_an_error_and_leaves_every_ranking():
    def reply(prompt):
        if "colour" in prompt and "4471" in prompt:
            raise ModelHTTPError(418, "test", "teapot")
        return "4471" if "4471" in prompt else "I don't know."

    probes = [PROBE, {"question": "Which colour?", "answers": ["red"]}]
    record = played(scenario_of([FACT], probes=probes), "full", "none", engine=scripted(reply))
    assert [probe.verdict for probe in record.results[0].probes] == ["right", "error"]
    assert [str(total.answered) for total in totals_of(record)] == ["1 of 1", "0 of 1"]
    assert "teapot" in problems(priced(record))[0]


def test_an_overflow_is_one_strategys_result():
    def reply(prompt):
        if "Remark" in prompt:
            raise ModelContextWindowExceededError("test", "context length exceeded")
        return "I don't know."

    record = played(scenario_of([FACT, *small_talk(1)], probes=[PROBE]), "full", "none", engine=scripted(reply))
    assert [(r.probes[0].verdict, r.probes[0].delivered) for r in record.results] == [
        ("overflow", False),
        ("not-stored", False),
    ]
    assert not record.stopped


def test_a_failed_summary_keeps_the_old_one_and_the_unsummarised_turns():
    replies = ["The code is 4471."]

    def reply(prompt):
        if not replies:
            raise ModelHTTPError(418, "test", "teapot")
        return replies.pop()

    scenario = scenario_of([FACT, *small_talk(4)], probes=[PROBE])
    record = played(scenario, "summary:keep=0,every=2", engine=scripted(reply), answers=False)
    context = record.context(record.results[0], record.results[0].probes[0].sent)
    assert "The code is 4471." in context.stable[0].text
    assert [turn.position for turn in context.history] == [2, 3, 4]
    assert len(record.results[0].failures) == 2


def test_changing_one_strategy_reruns_only_that_one():
    asked = []
    scenario = scenario_of([FACT], probes=[PROBE])
    first = played(scenario, "full", "window", engine=scripted(lambda prompt: "4471"))
    engine = scripted(lambda prompt: asked.append(prompt) or "No idea.")
    second = Run(scenario, ["full", "window:turns=0"], Settings(), engine, ResultCache([first])).execute()
    assert len(asked) == 1
    assert [result.probes[0].answer for result in second.results] == ["4471", "No idea."]


def test_a_record_grows_with_the_conversation_and_not_its_square():
    short, long = (len(archive.to_json(played(scenario_of(small_talk(n)), "full", "window"))) for n in (100, 1000))
    assert long < 11 * short


@pytest.mark.parametrize(("missed", "winner"), [(2, False), (4, False), (8, True)])
def test_no_winner_is_named_on_a_probe_or_two(missed, winner):
    probes = [{"question": "?", "answers": [f"number {n}"], "evidence": [f"t{n + 1}"]} for n in range(14)]
    record = played(scenario_of(small_talk(14), probes=probes), "full", f"window:turns={14 - missed}")
    sentence = verdict(priced(record))[0]
    assert "14 of 14" in sentence and f"{14 - missed} of 14" in sentence
    for said in (choice(priced(record)), sentence):
        assert said.endswith("a lead that more tests could overturn.") != winner


def test_a_restart_is_blamed_only_on_what_does_not_survive_one():
    scenario = scenario_of(
        [("Tell me a word.", "Quokka.")],
        small_talk(1),
        probes=[{"question": "Which word?", "answers": ["Quokka"], "evidence": ["t1.assistant"]}],
    )
    record = played(scenario, "serialized", "window", "facts")
    assert [result.probes[0].cause for result in record.results] == [None, "lost-at-restart", "lost-at-restart"]
    assert verdict(priced(record))[-1].endswith("from window, which then scored 0 of 1, against 1 of 1 for serialized.")


def test_a_fact_in_the_summary_under_a_mental_model_is_lost_at_the_restart():
    record = played(scenario_of([FACT, *small_talk(14)], small_talk(1), probes=[PROBE]), "mental-model:over=summary")
    assert record.results[0].probes[0].cause == "lost-at-restart"


def test_calls_that_a_run_takes_over_are_not_counted_as_spent_again():
    scenario, engine = scenario_of([FACT, *small_talk(14)], probes=[PROBE]), scripted(lambda prompt: "4471")
    first = played(scenario, "summary", "window", engine=engine)
    before = spent_on(first).calls
    second = Run(scenario, ["summary", "window:turns=2"], engine=engine, cache=ResultCache([first])).execute()
    assert (spent_on(second).calls, spent_on(second).resumed_calls) == (1, before - 1)
    assert spent_on(first).calls == before > 2
