"""A failure is named, and is never drawn as a score."""

import json
import threading

import pytest

from memlab.cli import main
from memlab.engine.engine import Engine
from memlab.lab.charts.tokens import token_growth
from memlab.lab.play.run import Run
from memlab.lab.results.problems import problems, why_unscored
from memlab.lab.results.verdict import verdict
from memlab.models import meter
from memlab.models.connection import Connection
from tests.helpers import played, priced, scenario_of, small_talk, totals_of
from tests.stand_in_servers import Answer, StandIn

PROBES = [{"question": f"Which, {n}?", "answers": [f"number {n}"], "evidence": [f"t{n + 1}"]} for n in range(4)]
SUMMARY = "summary:keep=0,every=2"
CUT_OFF = Answer("<think>Okay, let me", finish="length")


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(meter, "BACK_OFF_SECONDS", (0, 0, 0, 0))


def engine_on(server):
    return Engine(Connection("gpt-4o", server.openai_url))


def failing(words, answer):
    return lambda request: answer if words in str(request.body) else "number 0, number 1, number 2, number 3"


@pytest.mark.parametrize("turns", [4, 30])
@pytest.mark.parametrize(("answer", "cause"), [(Answer(status=429), "limiting the rate"), (CUT_OFF, "cut off")])
def test_a_strategy_whose_upkeep_failed_leaves_the_ranking_and_thins_out_no_probes(answer, cause, turns):
    every = "summary:keep=0,every=4" if turns == 4 else SUMMARY
    with StandIn(default=failing("running summary", answer)) as server:
        record = played(scenario_of(small_talk(turns), probes=PROBES), every, "full", engine=engine_on(server))
    assert [(s.name, str(s.headline)) for s in totals_of(record)] == [("full", "4 of 4")]
    assert verdict(priced(record))[-1] == f"{every} failed, and left the ranking."
    assert cause in problems(priced(record))[0] and not record.stopped and not record.results[0].notes
    assert every not in token_growth(record).to_json()
    assert len(server.requests) <= 4 + 3 * 7


def test_a_strategy_whose_answers_all_failed_thins_out_no_probes():
    too_large = Answer("Request too large for gpt-4o on tokens per min (TPM): Limit 30, Requested 45.", status=429)
    with StandIn(default=failing("Remark", too_large)) as server:
        record = played(scenario_of(small_talk(4), probes=PROBES), "full", "none", engine=engine_on(server))
    assert [(s.name, s.headline.total) for s in totals_of(record)] == [("none", 4)]
    assert "full is not ranked" in problems(priced(record))[0] and "waiting cannot help" in problems(priced(record))[1]


def test_replies_that_are_cut_off_are_not_scored_and_what_was_delivered_still_is():
    with StandIn(default=CUT_OFF) as server:
        record = played(scenario_of(small_talk(4), probes=PROBES), "full", engine=engine_on(server))
    (full,) = totals_of(record)
    assert (priced(record).measure, str(full.delivered), full.answered.value) == ("delivered", "4 of 4", None)
    assert problems(priced(record)) == ["4 answers failed. The reply of gpt-4o was cut off at its token limit."]
    assert "calls failed" in why_unscored(priced(record))


def test_the_command_marks_the_failure_and_does_not_succeed(capsys):
    with StandIn(default=failing("running summary", CUT_OFF)) as server:
        model = ["--model", "gpt-4o", "--base-url", server.openai_url, "--yes"]
        assert main(["run", "six-turns", "-s", "summary:keep=0,every=6", "-s", "full", "--json", *model]) == 1
    summary, full = json.loads(capsys.readouterr().out)["strategies"]
    assert (summary["accuracy"], summary["delivered"], summary["cost_usd"]) == (None, None, None)
    assert "cut off" in summary["error"] and full["error"] is None and full["counts"]["accuracy"] == 5


def test_a_lasting_rate_limit_is_named_while_it_waits_and_stops_the_run(monkeypatch):
    monkeypatch.setattr(meter, "BACK_OFF_SECONDS", (0, 0, 0, 0.3))
    labels, done = set(), threading.Event()
    with StandIn("A summary.", default=Answer("Rate limit reached", status=429)) as server:
        run = Run(scenario_of(small_talk(30), probes=PROBES), ["full", SUMMARY], engine=engine_on(server))
        threading.Thread(target=lambda: (run.execute(), done.set())).start()
        while not done.wait(0.02):
            labels.add(run.progress.label)
    assert any("is limiting the rate" in label for label in labels)
    assert "keeps limiting the rate: Rate limit reached" in run.record.stopped
    assert ([result.name for result in run.record.played], len(server.requests)) == (["full"], 7)


def test_a_server_that_fails_every_call_ends_the_run():
    with StandIn("OK", default=Answer(status=503)) as server:
        record = played(scenario_of(small_talk(4), probes=PROBES * 10), "full", engine=engine_on(server))
    assert "503" in record.stopped and len(server.requests) < 70
