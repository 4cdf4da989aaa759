import json

import pytest

from memlab.base.errors import MemlabError
from memlab.cli import build_parser, main
from memlab.cli.run import agreed_judge
from memlab.engine.engine import Engine
from memlab.lab.second_opinions.judge import Judge, judging_estimate
from memlab.models.connection import Connection
from memlab.models.prices import find_price
from tests.helpers import played, scenario_of, scripted
from tests.stand_in_servers import Answer, StandIn

SCENARIO = scenario_of(
    [("I drive a lorry and live in Oslo.", "Noted.")],
    probes=[
        {"question": "What do I drive?", "answers": ["lorry"]},
        {"question": "Where do I live?", "answers": ["Oslo"]},
        {"question": "What is my age?", "answers": []},
    ],
)


def reader(prompt):
    if "lorry" not in prompt or "my age" in prompt:
        return "I don't know."
    return "A truck." if "What do I drive" in prompt else "Oslo."


def ruling(received):
    prompt = json.dumps(received.body["messages"][-1])
    return {"reason": "It means the same.", "pass": "don't know" not in prompt or "not known" in prompt, "score": 1}


def judge_by_tool(received):
    return Answer(calls=[(received.tool_names[0], ruling(received))])


@pytest.fixture
def record():
    return played(SCENARIO, "full", "window", "none", engine=scripted(reader))


def engine_at(server):
    return Engine(Connection("gpt-4o", server.openai_url))


def test_disagreements_are_listed_and_an_answer_is_judged_once(record):
    with StandIn(default=judge_by_tool) as server:
        judgement = Judge(record, engine_at(server)).execute()
    assert [(r.strategy, r.answer, r.scorer, r.judge) for r in judgement.disagreements] == [
        (name, "A truck.", False, True) for name in ("full", "window")
    ]
    assert [str(share) for share in judgement.shares()["full"]] == ["1 of 2", "2 of 2"]
    assert (str(judgement.agreement), judgement.paid_calls, len(server.requests)) == ("7 of 9", 5, 5)
    assert judgement.usd == pytest.approx(judging_estimate(5, "gpt-4o").usd, rel=0.4)


def test_a_model_that_calls_no_tools_is_held_to_a_schema(record):
    def answer(received):
        return json.dumps(ruling(received)) if "response_format" in received.body else "It looks right to me."

    with StandIn(default=answer) as server:
        judgement = Judge(record, engine_at(server)).execute()
    assert (str(judgement.agreement), judgement.problems) == ("7 of 9", [])


def test_a_failed_call_counts_neither_way_and_only_it_is_made_again(record):
    def flaky(received):
        return Answer("No.", status=400) if "truck" in json.dumps(received.body) else judge_by_tool(received)

    with StandIn(default=flaky) as server:
        record.results.reverse()
        first = Judge(record, engine_at(server)).execute()
        server.default = judge_by_tool
        second = Judge(record, engine_at(server)).execute()
    assert "2 answers could not be judged" in first.problems[0]
    assert (first.disagreements, first.shares()["none"][1].total) == ([], 1)
    assert (second.paid_calls, len(second.disagreements)) == (1, 2)


def test_a_cap_stops_it(record):
    with StandIn(default=judge_by_tool) as server:
        engine = engine_at(server)
        engine.cap_spending(0.002, find_price("gpt-4o"))
        judgement = Judge(record, engine).execute()
    assert "spending cap" in judgement.stopped
    assert 0 < len(server.requests) < 5


def test_the_built_in_reader_cannot_judge(record):
    with pytest.raises(MemlabError, match="cannot judge"):
        Judge(record, Engine())


@pytest.fixture
def command(tmp_path):
    (file := tmp_path / "s.yaml").write_text(SCENARIO.to_yaml(), encoding="utf-8")
    return ["run", str(file), "-s", "full"]


def test_the_command_asks_first_and_reports_the_disagreement(command, capsys):
    def answer(received):
        return judge_by_tool(received) if received.tool_names else reader(json.dumps(received.body))

    with StandIn(default=answer) as server:
        assert main([*command, "--judge", "gpt-4o", "--judge-base-url", server.openai_url]) == 2
        assert "The judge makes at most 3 calls" in capsys.readouterr().err
        assert server.requests == []
        real = [*command, "--model", "gpt-4o", "--base-url", server.openai_url, "--yes", "--judge"]
        assert main(real) == 0
        assert "only the judge accepts “A truck.”" in capsys.readouterr().out
        assert main([*real, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["judge"]["accuracy"] == {"full": 1}


@pytest.mark.parametrize("flags", [["--judge"], ["--no-answers", "--judge", "gpt-4o"]])
def test_the_command_refuses_what_cannot_be_judged(command, flags):
    assert main([*command, *flags]) == 2


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        (["--fail-under", "1"], 0),
        (["--fail-under", "50", "-s", "none"], 1),
        (["--fail-under", "0%", "-s", "none"], 0),
        (["--fail-under", "101"], 2),
        (["--fail-under", "nan"], 2),
    ],
)
def test_fail_under(command, flags, status, capsys):
    assert main([*command, "--no-answers", *flags]) == status
    assert ("is not met: none delivered 0 of 2" in capsys.readouterr().err) == (status == 1)


def test_fail_under_does_not_pass_on_what_was_not_measured(command, capsys):
    def answer(received):
        return Answer("No.", status=400) if "What do I drive" in json.dumps(received.body) else "Oslo."

    with StandIn(default=answer) as server:
        assert main([*command, "--model", "m", "--base-url", server.openai_url, "--yes", "--fail-under", "0.5"]) == 1
    assert "1 of the probes failed" in capsys.readouterr().err


@pytest.mark.parametrize(("judge", "on_server"), [("anthropic:claude-haiku-4-5", False), ("llama3.2:3b", True)])
def test_a_judge_named_with_its_provider_is_not_asked_of_the_runs_server(command, judge, on_server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "unused")
    args = build_parser().parse_args([*command, "--yes", "--judge", judge])
    with StandIn() as server:
        judging = agreed_judge(args, Engine(Connection("llama3.2", server.openai_url)), 3)
    assert bool(judging.connection.base_url) == on_server
