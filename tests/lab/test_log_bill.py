"""The replay beside a log's own bill, and its requests sent again."""

import json

import pytest
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from memlab.cli import main
from memlab.importers import read_file
from memlab.lab.costs import cost_of
from memlab.lab.log_bill import bill_of, check, fit
from memlab.lab.resend import BASELINE, Resending, resending_estimate
from memlab.models.engine import Engine
from memlab.models.messages import message_lines
from memlab.models.prices import find_price
from memlab.models.tokens import TokenCounter
from tests.conftest import SHARED
from tests.helpers import played, scenario_of
from tests.lab.test_steps import loop
from tests.stand_in_servers import StandIn

MODEL = "claude-sonnet-4-5"


def billed_log(size=lambda n, counted: 2000 + round(1.3 * counted), missed=()):
    turn = loop(30) | {"assistant": "Done."}
    replayed, logged, before = played(scenario_of([turn]), "full").results[0].requests, [], 0
    for n, request in enumerate(replayed):
        sent, read = size(n, request.input), 0 if n in missed else before
        usage = {"input": sent, "cache_read": read, "cache_write": max(sent - read, 0), "output": 2 * request.output}
        logged.append({"usage": usage | {"model": MODEL}})
        before = sent
    return scenario_of([turn | {"requests": logged}])


def test_the_scale_and_the_misses_explain_a_bill():
    record = played(billed_log(missed=(10, 20)), "full")
    scale, found = record.bill.scale, check(record.bill)
    assert (scale.input, scale.unlogged, scale.output) == pytest.approx((1.3, 2000, 2), rel=0.01)
    assert sum(r.input for r in record.results[0].requests) == found.replayed_input_tokens
    assert found.replayed_usd < 0.8 * found.billed_usd
    at_miss_rate = cost_of(record.results[0], find_price(MODEL).missing(found.miss_rate), caching=True).total
    assert at_miss_rate == pytest.approx(found.billed_usd, rel=0.01) == found.replayed_at_miss_rate_usd


def test_an_agent_that_was_not_sent_its_history_gives_no_scale():
    assert played(billed_log(lambda n, counted: 1500), "full").bill.scale is None


def test_what_follows_the_agents_own_compaction_is_not_fitted():
    scale = played(billed_log(lambda n, counted: 2000 + counted if n < 20 else 2100), "full").bill.scale
    assert scale.input == pytest.approx(1, rel=0.01)


def test_the_coding_session_is_replayed_within_its_bill():
    path = SHARED / "data" / "agent-logs" / "pi-session.jsonl"
    if not path.is_file():
        pytest.skip("The coding session is not beside the project")
    bill = bill_of(read_file(path).pick(), TokenCounter())
    half = len(bill.requests) // 2
    scale = fit(bill.requests[:half])
    second = check(bill.model_copy(update={"requests": bill.requests[half:], "scale": scale}))
    assert second.replayed_input_tokens == pytest.approx(second.billed_input_tokens, rel=0.1)
    assert check(bill.model_copy(update={"scale": scale})).replayed_at_miss_rate_usd == pytest.approx(30.33, rel=0.15)


def parcels():
    look = {
        "user": "Find my parcel.",
        "tools": [{"name": "find", "result": "Its code is QK7P2M."}],
        "assistant": "Found.",
    }
    send = {"user": "Send it back.", "tools": [{"name": "parcel.send", "args": {"code": "QK7P2M"}, "result": "Sent."}]}
    return scenario_of([look, send])


def courier(messages, info):
    prompt = "".join(message_lines(messages))
    assert [tool.name for tool in info.function_tools] == ["find", "parcel_send"]
    if "Send it back" not in prompt:
        return ModelResponse([ToolCallPart("find", {})])
    return ModelResponse([ToolCallPart("parcel_send", {"code": "QK7P2M" if "QK7P2M" in prompt else "?"})])


def test_a_request_sent_again_counts_the_logged_call_beside_the_full_history():
    record = played(parcels(), "none", "window")
    found = Resending(record, Engine(model=FunctionModel(courier))).execute()
    assert {name: str(share) for name, share in found.same_call.items()} == {
        "none": "1 of 2",
        "window": "2 of 2",
        BASELINE: "2 of 2",
    }
    assert str(found.same_tool["none"]) == "2 of 2"
    assert found.calls == resending_estimate(record, MODEL).calls == 3


def test_a_request_that_fails_counts_for_none():
    def refusing(messages, info):
        if "Send it back" in "".join(message_lines(messages)) and len(messages) == 1:
            raise ModelHTTPError(400, "model")
        return ModelResponse([TextPart("No.")])

    found = Resending(played(parcels(), "none", "window"), Engine(model=FunctionModel(refusing))).execute()
    assert {str(share) for share in found.same_call.values()} == {"0 of 1"} and "1 call failed" in found.problems[0]


def test_the_command_asks_before_it_sends_again(tmp_path, capsys):
    (tmp_path / "log.yaml").write_text(parcels().changed(probes=[{"question": "?", "answers": []}]).to_yaml(), "utf-8")
    with StandIn() as server:
        command = ["run", str(tmp_path / "log.yaml"), "-s", "none", "--no-answers", "--json", "--resend", "2"]
        command += ["--model", "gpt-4o", "--base-url", server.openai_url]
        assert main(command) == 2 and "3 calls" in capsys.readouterr().err and not server.requests
        assert main([*command, "--yes"]) == 0 and len(server.requests) == 3
    assert json.loads(capsys.readouterr().out)["resent"]["contexts"]["none"]["requests"] == 2
