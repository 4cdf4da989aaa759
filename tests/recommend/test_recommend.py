import json

import pytest

from memlab.base.errors import MemlabError
from memlab.base.statistics import Share
from memlab.cli import main
from memlab.lab import archive
from memlab.lab.bills.costs import Setup
from memlab.lab.bills.pricing import Pricing
from memlab.lab.recommend.advice import Advice
from memlab.lab.recommend.setups import Requirements, plan
from memlab.lab.recommend.sweep import Goal, Sweep
from memlab.lab.recommend.traffic import Traffic
from memlab.lab.recommend.wording import verdict_of
from memlab.lab.results.forgetting_curve import age_of, bands
from memlab.models.embeddings import SentenceModel
from tests.helpers import played, scenario_of, scripted

PRICE = Pricing("1/5")


def lockers(turns=20, sessions=1, every=2):
    """Turns of one size, each with a fact; every other one is asked about at the end."""
    said = [(f"Locker {n + 10} opens with the code {7000 + n}.", "I have noted that code.") for n in range(turns)]
    probes = [
        {"question": f"What opens locker {n + 10}?", "answers": [7000 + n], "evidence": [f"t{n + 1}.user"]}
        for n in range(0, turns, every)
    ]
    size = turns // sessions
    return scenario_of(*(said[n : n + size] for n in range(0, turns, size)), probes=probes)


def advised(names, budgets, scenario=None, **required):
    traffic, goal = Traffic([scenario or lockers()]), Goal(Requirements(**required), PRICE)
    return Advice(Sweep(traffic, plan(traffic, names, budgets, goal.required.survives_restart), goal).execute())


def said(advice):
    verdict = verdict_of(advice, 1000)
    return " ".join([verdict.headline, *(line.text for line in verdict.lines), *verdict.cases, *verdict.notes])


def whys(advice):
    return {finalist.setup.name: advice.why(finalist) for finalist in advice.finalists}


def test_budgets_stop_below_the_whole_conversation():
    assert Traffic([lockers(20)]).budgets == [30, 60, 125, 250]
    assert Traffic([lockers(1000, every=500)]).budgets == [250, 500, 1000, 2000, 4000, 8000, 16_000]


def test_a_total_is_what_a_run_with_that_budget_gives():
    full, _, small, large = tried = advised(["window"], [60, 250]).tried
    assert [total.setup for total in tried] == [Setup("full"), *(Setup("window", n) for n in (None, 60, 250))]
    assert small.fidelity < large.fidelity < full.fidelity == 1
    alone = played(lockers(), "window", budget=250).results[0]
    assert large.outcomes == [[probe.delivered for probe in alone.probes]]
    assert large.context_tokens == alone.probes[0].context_tokens <= 250


def test_a_sweep_embeds_each_text_once_and_leaves_nothing_behind(home, monkeypatch):
    embedded, embed = [], SentenceModel.embed
    monkeypatch.setattr(SentenceModel, "embed", lambda self, text: embedded.append(text) or embed(self, text))
    advised(["vector"], [60, 125])
    assert len(embedded) == len(set(embedded)) > 20
    assert (archive.past_runs(), list((home / "stores").iterdir())) == ([], [])


def test_a_conversation_with_nothing_to_score_is_refused():
    with pytest.raises(MemlabError, match="no probe with an answer"):
        advised(["window"], [60], scenario_of([("Hi.", "Hello.")]))


@pytest.mark.parametrize("least", [0, 0.1, 0.3, 0.5, 0.6, 1])
def test_the_winner_is_the_cheapest_that_reaches_the_fidelity(least):
    advice = advised(["window", "none"], [60, 125, 250], fidelity=least)
    winner = advice.winner.overall
    assert winner.fidelity >= least
    assert all(total.fidelity < least for total in advice.tried if total.cost_usd < winner.cost_usd)
    assert said(advice).startswith("Change nothing." if winner.name == "full" else "Use ")


def test_a_context_limit_rules_out_long_prompts_and_says_so():
    advice = advised(["window"], [60, 250], fidelity=1, context_limit=300)
    assert advice.winner is None and "Nothing that was tried meets these needs." in said(advice)
    assert "nearest is window with a budget of 250" in said(advice) and "full reaches 100%" in said(advice)
    assert "over the limit" in whys(advice)["full"]


def test_surviving_a_restart_adds_persist_and_is_measured_with_restarts():
    scenario = lockers(sessions=4)
    advice = advised(["window", "window:persist=false"], [250], scenario, fidelity=0.5, survives_restart=True)
    assert advice.winner.setup == Setup("window:persist=true", 250)
    assert advice.winner.overall.plays[0].record.restarts == [5, 10, 15]
    assert whys(advice)["window:persist=false"] == "It does not survive a restart."
    assert 'AgentMemory("window", folder="memory", budget=250)' in verdict_of(advice, 1).change.code
    assert advised(["full"], [], scenario).tried[0].fidelity == 1


def test_the_reason_says_how_sure_it_is_and_quotes_what_is_lost():
    text = said(advised(["window"], [60, 250], fidelity=0.5))
    assert "a lead that more tests could overturn" in text and "could be as low as" in text
    assert "It lacked “7000” for: What opens locker 10?" in text
    assert "a clear lead" in said(advised(["window"], [60, 250], fidelity=0.1))


def test_extractive_upkeep_rules_nothing_out_and_a_real_model_can_overturn_it():
    advice = advised(["summary:every=20"], [250], scenario := lockers(120, every=12), fidelity=1)
    assert advice.winner.setup.name == "full"
    assert [total.name for total in advice.undecided] == ["summary:every=20"]
    assert "Undecided" in whys(advice)["summary:every=20"] and "Not ruled out" in said(advice)

    codes = " ".join(probe.answers[0] for probe in scenario.probes)
    second = Advice(Sweep(advice.traffic, advice.retrials, advice.sweep.goal, scripted(lambda prompt: codes)).execute())
    assert (second.results.measure, second.winner.setup.name, second.undecided) == ("answered", "summary:every=20", [])
    expected = advice.retrial_estimate("claude-haiku-4-5")
    assert expected.calls == sum(len(total.result.calls) for total in second.tried) and expected.usd > 0


def test_a_windows_forgetting_curve_falls_where_the_window_ends():
    record = played(lockers(every=1), "window:turns=8")
    ages = [age_of(probe, record) for probe in record.scenario.probes]
    found = bands(ages, {"window": [probe.delivered for probe in record.results[0].probes]})
    assert [band.title for band in found] == ["0–3", "4–7", "8–11", "12–15", "16–19"]
    assert [band.shares["window"].value for band in found] == [1, 1, 0, 0, 0]


def test_bands_keep_equal_ages_together_and_leave_out_what_was_not_measured():
    found = bands([5, 5, 5, 9, None, 9], {"a": [True, True, False, True, True, True], "b": [True] * 5 + [None]})
    assert [(band.title, band.shares["a"]) for band in found] == [("5", Share(2, 3)), ("9", Share(1, 1))]


def test_the_command(tmp_path, capsys):
    (file := tmp_path / "lockers.yaml").write_text(lockers().to_yaml(), encoding="utf-8")
    command = ["recommend", str(file), "-s", "window", "--fidelity", "50%"]
    assert main([*command, "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert (data["recommended"]["name"], data["recommended"]["budget"]) == ("window", 250)
    window, full = data["projections"]
    assert window["monthly_cost_usd"] == pytest.approx(1000 * window["cost_usd"])
    assert (window["overflow_turn"], full["overflow_turn"] > 200) == (None, True)
    assert main([*command, "--context-limit", "100", "--price", "no-such-model"]) == 1
    assert "Nothing that was tried" in capsys.readouterr().out
