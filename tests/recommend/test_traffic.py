"""One verdict for many conversations, led by their needs."""

import json

import pytest

from memlab.base.settings import APP_ROOT
from memlab.base.statistics import Paired, Share
from memlab.cli import main
from memlab.lab.bills.costs import Setup
from memlab.lab.bills.pricing import Pricing
from memlab.lab.recommend import summary
from memlab.lab.recommend.advice import Advice
from memlab.lab.recommend.setups import Requirements, plan
from memlab.lab.recommend.sweep import Goal, Sweep
from memlab.lab.recommend.traffic import MOST_SAMPLED, Traffic
from memlab.lab.recommend.wording import verdict_of
from memlab.lab.reports.html import verdict_report
from tests.helpers import scenario_of
from tests.recommend.test_recommend import PRICE, lockers, said, whys

AIRLINE = APP_ROOT.parent / "shared" / "data" / "agent-logs" / "tau-airline-dev.json"


def orders(number, back=2, calls=12, padding=20):
    """One tool loop. Each call passes on the id that the result `back` steps before it gave."""
    ids = [f"QX{number}K{70 + n}" for n in range(calls)]
    tools = [
        {
            "name": "follow",
            "args": {"parcel": ids[n - back] if n >= back else "first"},
            "result": f"parcel: {ids[n]}\n" + "nothing else to tell\n" * (padding + number),
        }
        for n in range(calls)
    ]
    turns = [{"user": "Trace them.", "tools": tools, "assistant": "Done."}]
    return scenario_of(turns, title=f"Orders {number}")


def swept(scenarios, names=("window",), goal=None, **more):
    traffic = Traffic(scenarios)
    return Sweep(traffic, plan(traffic, names, traffic.budgets), goal or Goal(Requirements(), PRICE), **more).execute()


def test_it_chooses_on_one_half_and_reports_on_the_other():
    advice = Advice(swept([orders(n) for n in range(6)]))
    winner, rest = advice.winner.chosen_on, advice.winner.held_out
    assert winner.setup == Setup("window:steps=true", 60)
    assert '"window:steps=true", budget=60' in verdict_of(advice, 1).change.code
    titles = [[play.record.scenario.title[-1] for play in part.plays] for part in (winner, rest)]
    assert titles == [["0", "2", "4"], ["1", "3", "5"]]
    assert rest.headline == Share(30, 30)
    assert advice.winner.overall.cost_usd == pytest.approx((winner.cost_usd + rest.cost_usd) / 2)
    scope = " ".join(summary.scope(advice))
    assert "It goes by 60 needs." in scope and "steps=true" in scope and "Not tried: none, serialized" in scope


@pytest.mark.parametrize("far_back", [(1, 3), (1, 3, 5, 7)])
def test_a_choice_that_falls_short_on_the_rest_ends_in_change_nothing(far_back):
    advice = Advice(swept([orders(n, back=6 if n in far_back else 2) for n in range(8)]))
    verdict = verdict_of(advice, 1000)
    assert advice.chosen.held_out.fidelity < 0.8 and advice.winner is None and advice.today_will_do
    assert (verdict.headline, verdict.change) == ("Change nothing. No saving was confirmed.", None)
    assert "on the 4 conversations used to choose it" in verdict.lines[1].text and len(verdict.cases) == 3
    assert whys(advice)["window:steps=true"] == "Not confirmed on the held-out half."
    assert "AgentMemory" not in verdict_report(advice, 1000)


def test_generated_questions_decide_nothing_beside_enough_needs():
    chat = lockers(30).changed(probes=[])
    traffic = Traffic([orders(0), orders(1), chat])
    assert any(probe.generated for probe in traffic.probes)
    assert all(probe.need for probe in traffic.scored(traffic.everything))
    assert all(probe.generated for probe in Traffic([chat]).scored([0]))


def test_too_few_probes_give_no_winner():
    advice = Advice(swept([orders(0, calls=4)]))
    assert advice.winner is None and "Not enough to recommend." in said(advice) and "Only 2 needs" in said(advice)


@pytest.mark.parametrize("caching", [False, True])
def test_pruning_finds_the_same_winner_and_follows_a_new_goal(caching):
    scenarios, names = [orders(n, back=2 + n, padding=60) for n in range(3)], ["none", "window", "clear"]
    price = Pricing("gpt-4o", caching)
    whole, pruned = (swept(scenarios, names, Goal(Requirements(), price), prune=p) for p in (False, True))
    assert len(Advice(pruned).tried) < len(Advice(whole).tried)
    assert "were played. A strategy was not tried below" in summary.scope(Advice(pruned))[1]
    for required in (Requirements(), Requirements(1), Requirements(None), Requirements(0.3), Requirements(0.3, 1000)):
        whole.goal = pruned.goal = Goal(required, price)
        assert Advice(pruned.execute()).chosen.setup == Advice(whole.execute()).chosen.setup


def test_the_progress_of_a_pruned_sweep_ends_near_the_whole():
    traffic = Traffic([orders(n, back=2 + n, padding=60) for n in range(2)])
    setups = plan(traffic, ["window:steps=true"], [*range(1, 9), *range(500, 1700, 100)])
    sweep = Sweep(traffic, setups, Goal(Requirements(1, context_limit=10)), prune=True).execute()
    assert sweep.progress.done >= 80


def test_a_large_export_is_sampled_and_says_so():
    traffic = Traffic([lockers(2, every=1)] * 200)
    assert (len(traffic.scenarios), traffic.size) == (MOST_SAMPLED, "a seeded sample of 60 of 200 conversations")


def test_intervals_and_tests_go_by_conversation():
    together = Share.pooled([[True] * 50] * 5 + [[False] * 50] * 5)
    assert together.interval[0] < 0.25 and Share(250, 500).interval[0] > 0.45
    assert Share.pooled([[True] * 5] * 4).interval == Share(20, 20).interval
    one_sided = Paired.pooled([[True] * 30, *[[False]] * 9], [[False] * 30, *[[False]] * 9])
    assert Paired(30, 0).clear and one_sided.p_value == 1
    assert Paired.pooled([[True]] * 9 + [[False]], [[False]] * 9 + [[True]]).p_value == Paired(9, 1).p_value


def test_the_commands_take_a_folder_or_several_files(tmp_path, capsys):
    (folder := tmp_path / "logs <b>").mkdir()
    for n in range(4):
        (folder / f"{n}.yaml").write_text(orders(n, padding=80).to_yaml(), encoding="utf-8")

    def printed(*words):
        assert main([*map(str, words), "-s", "window", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    data = printed("recommend", folder, "--monthly", "500", "--out", tmp_path / "verdict.html")
    best = data["recommended"]
    assert (data["chosen_on"], data["held_out"], best["held_out"]["count"]) == (2, 2, 20)
    assert best["monthly_cost_usd"] == pytest.approx(500 * best["cost_usd"])
    assert data["projections"] is None
    report = (tmp_path / "verdict.html").read_text(encoding="utf-8")
    assert data["headline"] in report and "logs &lt;b&gt;" in report and "QX0K70" not in report

    bench = ["bench", *sorted(folder.iterdir()), "-s", best["name"], "--budget", best["budget"], "--price", "gpt-4o"]
    plain, cached = (printed(*bench, *flag)["strategies"] for flag in ([], ["--caching"]))
    assert (plain[0]["needs_delivered"], cached[1]["cost_usd"] < plain[1]["cost_usd"]) == (1, True)
    assert printed(*bench[:-2])["strategies"][0]["cost_usd"] == pytest.approx(best["cost_usd"])


@pytest.mark.skipif(not AIRLINE.is_file(), reason="the airline log is not here")
def test_a_real_log_is_not_told_to_use_a_context_without_its_identifiers(capsys):
    assert main(["recommend", str(AIRLINE), "--conversation", "4", "-s", "fused", "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert data["recommended"]["needs_delivered"] >= 0.8
    by_budget = {setup["budget"]: setup["delivered"] for setup in data["setups"] if setup["name"] == "fused"}
    assert by_budget[250] < 0.9 < by_budget[2000]
