"""A log's requests, sent again to a model."""

import json

from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from memlab.cli import main
from memlab.engine.engine import Engine
from memlab.lab.second_opinions.resend import BASELINE, Resending, resending_estimate
from memlab.models.connection import Connection
from memlab.models.estimate import THOUGHT_TOKENS
from memlab.models.messages import message_lines
from tests.helpers import played, scenario_of
from tests.stand_in_servers import Answer, StandIn

MODEL = "claude-sonnet-4-5"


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
    assert found.paid_calls == resending_estimate(record, MODEL).calls == 3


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


def test_sending_again_resumes_only_with_the_replies_of_the_same_server():
    record = played(parcels(), "none")

    def sent_to(server):
        before = len(server.requests)
        Resending(record, Engine(Connection("gpt-4o", server.openai_url))).execute()
        return len(server.requests) - before

    def refusing_one(request):
        return Answer("No.", status=400) if "QK7P2M" in json.dumps(request.body) else "OK."

    with StandIn(default=refusing_one) as first, StandIn() as second:
        sent_to(first)
        assert sent_to(second) == 3
        first.default = "OK."
        assert sent_to(first) == 1


def test_the_estimate_counts_the_thinking_that_it_says_it_assumes():
    record = played(parcels(), "none", "window")
    plain, thinking = (resending_estimate(record, model) for model in (MODEL, "deepseek-r1"))
    assert "thinking" in str(thinking) and thinking.tokens == plain.tokens + thinking.calls * THOUGHT_TOKENS
