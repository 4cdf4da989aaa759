"""A verdict on logs that record their usage: against what was billed, and as a setting that the agent has."""

import json
from dataclasses import replace

import pytest

from memlab.cli import main
from memlab.lab.bills.bill_check import BillCheck
from memlab.lab.bills.costs import Setup
from memlab.lab.bills.log_bill import bill_of
from memlab.lab.play.run import Stopwatch, TimedProgress
from memlab.lab.probes.generated import with_probes
from memlab.lab.recommend import levers, summary
from memlab.lab.recommend.advice import Advice
from memlab.lab.recommend.setups import Requirements, plan, usual_fidelity
from memlab.lab.recommend.sweep import Goal, Sweep
from memlab.lab.recommend.traffic import Traffic
from memlab.lab.recommend.wording import verdict_of
from memlab.models.tokens import TokenCounter
from tests.helpers import played, scenario_of
from tests.lab.test_log_bill import MODEL
from tests.recommend.test_recommend import whys
from tests.recommend.test_traffic import orders

CLAUDE_CODE, CODEX = "Claude Code session", "Codex session"


def billed(scenario, hour=False, cached=True):
    """The log with the usage of a provider that counts as memlab does, after 2,000 tokens of its own."""
    logged, before = [], 0
    for request in played(scenario, "full").results[0].requests:
        sent = 2000 + request.input
        usage = {"model": MODEL, "input": sent, "output": request.output}
        if cached:
            usage |= {"cache_read": before, "cache_write": sent - before, "cache_write_1h": hour * (sent - before)}
        logged.append({"usage": usage})
        before = sent
    return scenario_of([scenario.turns[0].model_dump() | {"requests": logged}], title=scenario.title)


def logs(count=2, back=2, **terms):
    return [billed(orders(number, back, calls=40, padding=150), **terms) for number in range(count)]


def advised(scenarios, names, budgets=(), format=""):
    traffic = Traffic(scenarios, "logs", format)
    return Advice(Sweep(traffic, plan(traffic, names, budgets), Goal(Requirements(usual_fidelity(traffic)))).execute())


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "logs").mkdir()
    for number, log in enumerate([*logs(), scenario_of([("hi", "hi")])]):
        (tmp_path / "logs" / f"{number}.yaml").write_text(log.to_yaml(), encoding="utf-8")
    return tmp_path / "logs"


def printed(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    out, said = capsys.readouterr()
    return json.loads(out), said


def test_the_log_sets_the_defaults_of_every_command(folder, capsys):
    bills = [BillCheck(bill_of(log, TokenCounter())).billed_usd for log in logs()]
    run, _ = printed(capsys, "run", folder / "0.yaml", "--no-answers", "--budget", 4000)
    assert (run["price_model"], run["caching"], run["cache_minutes"]) == (MODEL, True, 5)
    assert {"clear", "compact", "window:steps=true"} < {row["name"] for row in run["strategies"]}
    assert run["as_logged"]["cost_usd"] == pytest.approx(bills[0]) == run["bill"]["billed_usd"]
    assert (run["as_logged"]["actions_whole"], run["as_logged"]["refetch_usd"]) == (1, 0)

    bench, _ = printed(capsys, "bench", folder, "-s", "none:steps=true")
    advice, said = printed(capsys, "recommend", folder, "-s", "clear", "--budget", 4000)
    assert bench["as_logged"]["cost_usd"] == advice["as_logged"]["cost_usd"] == pytest.approx(sum(bills) / 3, rel=0.01)
    assert bench["strategies"][0]["actions_whole"] == 0 < bench["strategies"][0]["refetch_usd"]
    assert "As logged, it costs" in said and "No memory can save more than" in said


def test_a_flag_wins_over_the_log_and_reprices_the_baseline(folder, capsys):
    def cost(*flags):
        return printed(capsys, "run", folder / "0.yaml", "-s", "full", "--no-answers", *flags)[0]["as_logged"][
            "cost_usd"
        ]

    assert cost("--price", "claude-haiku-4-5") < cost() == cost("--log-misses") < cost("--cache-minutes", 60)
    assert cost("--cache-minutes", 60) < cost("--no-caching")
    assert main(["recommend", str(folder), "--cache-minutes", "7"]) == 2
    assert "Choose 5 or 60" in capsys.readouterr().err


def test_an_agent_is_held_to_what_it_had_and_fetching_again_is_ranked():
    advice = advised(logs(back=6), ["clear"], [4000, 8000])
    dropping = next(total for total in advice.tried if total.setup == Setup("clear", 8000))
    assert 0.5 < dropping.actions_whole.value < 0.98 and dropping.expense > dropping.cost_usd
    verdict = verdict_of(advice, 1000)
    assert verdict.headline.startswith("Change nothing.") and verdict.change is None and advice.today_will_do


def test_clearing_is_given_as_context_editing_at_the_providers_count():
    verdict = verdict_of(advised(logs(), ["clear"], [8000]), 1000)
    assert [line.title for line in verdict.lines] == ["Today", "Change", "Saving", "Risk", "To undo it"]
    (edit,) = json.loads(verdict.change.code)["context_management"]["edits"]
    assert (edit["type"], edit["trigger"]["value"], edit["keep"]["value"]) == ("clear_tool_uses_20250919", 10_000, 3)
    assert verdict.lines[3].text.startswith("76 of 76 actions")


@pytest.mark.parametrize(
    ("terms", "format", "setting"),
    [({"hour": True}, CLAUDE_CODE, '"FORCE_PROMPT_CACHING_5M": "1"'), ({"cached": False}, "", '"ttl": "5m"')],
)
def test_the_caches_lifetime_is_a_lever(terms, format, setting):
    advice = advised(logs(**terms), ["full"], format=format)
    verdict = verdict_of(advice, 1000)
    assert (advice.change.setup.cache_minutes, verdict.cases) == (5, []) and setting in verdict.change.code


def test_a_product_is_never_told_to_use_a_library():
    advice = advised(logs(), ["compact:whole=true", "clear"], [8000], CLAUDE_CODE)
    assert whys(advice)["clear"] == "Will do, in an agent loop of your own."
    verdict = verdict_of(advice, 1000)
    assert verdict.change is None and "needs an agent loop of your own" in " ".join(verdict.notes)


@pytest.mark.parametrize(
    ("format", "settings"),
    [
        (CLAUDE_CODE, ['_WINDOW": "200000"', 'PCT_OVERRIDE": "5"', '"BASH_MAX_OUTPUT_LENGTH": "2000"']),
        (CODEX, ["model_auto_compact_token_limit = 10000\ntool_output_token_limit = 500"]),
    ],
)
def test_a_products_compaction_and_cap_are_given_in_its_own_terms(format, settings):
    advice = advised(logs(1), ["compact:whole=true,cap=500"], [8000], format)
    code = levers.real_setting(advice.tried[2], advice.traffic).code
    assert all(setting in code for setting in settings)


def test_a_whole_compaction_keeps_only_a_summary_and_the_users_words():
    said = {"user": "Never touch the billing folder.", "assistant": "Understood."}
    log = with_probes(scenario_of([said, orders(0, calls=30, padding=150).turns[0].model_dump(exclude={"id"})]))
    record = played(log, "compact:whole=true", budget=8000)
    (result,) = record.results
    last = record.request(result, 1, result.requests[-1]).text
    assert len(result.upkeep_calls) >= 2 and "User: Never touch the billing folder." in last
    assert "[cleared]" not in last and "QX0K70" not in last and "QX0K99" in last


def test_progress_gives_a_time_only_once_it_has_a_pace():
    early = Stopwatch().progress("Trying clear", 0.5)
    assert str(early) == "Trying clear: 50%" and isinstance(early, TimedProgress)
    assert [str(replace(early, seconds_left=left))[19:] for left in (41, 200)] == [
        "about 50 seconds left",
        "about 3 minutes left",
    ]


def test_without_usage_the_full_history_is_divided_and_the_change_also_priced_with_caching():
    advice = advised([orders(n, calls=30, padding=150) for n in range(2)], ["window:steps=true"], [4000])
    verdict = verdict_of(advice, 1000)
    assert verdict.change and verdict.headline.startswith("Turn on prompt caching first: alone it saves")
    assert verdict.lines[1].text.endswith("times as much, so make it only if you cannot cache.")
    assert summary.spending(advice.sweep).total == pytest.approx(2 * advice.baseline.overall.cost_usd)


def test_caching_leads_only_where_it_saves_more_than_the_change():
    logs = [orders(n, calls=30, padding=150) for n in range(2)]
    assert verdict_of(advised(logs, ["full"]), 1).headline.startswith("Change nothing in the memory, but turn on")
    verdict = verdict_of(advised(logs, ["window:steps=true"], [1000]), 1)
    assert verdict.headline.startswith("Use window") and verdict.notes[0].startswith("Try prompt caching too.")
