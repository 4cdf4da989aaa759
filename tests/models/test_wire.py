"""OpenAI's and Anthropic's wire formats, through the real clients, the meter and the agent loop."""

import logging
import traceback

import pytest

from memlab.agent.chat import chats
from memlab.base.errors import CallFailed, ContextOverflow, RunStopped
from memlab.conversation.scenario import Scenario
from memlab.engine.engine import Engine
from memlab.lab import archive
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.models import meter
from memlab.models.connection import Connection
from tests.agent.helpers import loop_for, say, uses
from tests.stand_in_servers import Answer, StandIn

KEY = "sk-stand-in-0123456789"
LONG = "one two three four five six seven eight nine ten"
streamed_or_not = pytest.mark.parametrize("streamed", [False, True], ids=["whole", "streamed"])


class Wire:
    def __init__(self, server, vendor):
        self.server, self.vendor, self.seen = server, vendor, []

    def engine(self):
        if self.vendor == "openai":
            return Engine(Connection("gpt-4o", self.server.openai_url, KEY))
        return Engine(Connection("anthropic:claude-haiku-4-5", None, KEY))

    def reply(self, streamed, *script):
        self.server.script.extend(script)
        self.loop = loop_for(self.engine(), "How was Q1?")
        self.loop.watch = (lambda reply: self.seen.append(reply.text)) if streamed else None
        return self.loop.answer()


@pytest.fixture(params=["openai", "anthropic"])
def wire(request, monkeypatch):
    monkeypatch.setattr(meter, "BACK_OFF_SECONDS", (0, 0, 0, 0))
    with StandIn() as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.anthropic_url)
        yield Wire(server, request.param)


def calls_and_results(request):
    """The ids of both, in either format."""
    messages = request.body["messages"]
    blocks = [block for message in messages if isinstance(message.get("content"), list) for block in message["content"]]
    calls = [call["id"] for message in messages for call in message.get("tool_calls", [])]
    calls += [block["id"] for block in blocks if block["type"] == "tool_use"]
    results = [message["tool_call_id"] for message in messages if message["role"] == "tool"]
    return calls, results + [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]


def without_key(failure):
    return KEY not in "".join(traceback.format_exception(failure.value))


@streamed_or_not
def test_tool_calls_go_and_come_back(wire, streamed):
    calls = [("get_quarterly_revenue", {"quarter": "Q1"}), ("get_quarterly_revenue", {"quarter": "spring"})]
    reply = wire.reply(streamed, Answer("Let me see.", calls, usage=(400, 30)), Answer(LONG, usage=(500, 10)))
    first, second = wire.server.requests
    assert [use[1:] for use in uses(reply)] == [("Q1", "success"), ("spring", "retried")]
    assert reply.text == LONG
    assert "compare_quarters" in first.tool_names
    assert bool(first.body.get("stream")) == streamed
    assert KEY in (first.headers.get("x-api-key") or first.headers["authorization"])
    assert calls_and_results(second) == (["call_1_0", "call_1_1"],) * 2
    assert [(call.reported_input, call.reported_output) for call in reply.calls] == [(400, 30), (500, 10)]
    account = wire.loop.engine.account
    assert account.spent == pytest.approx(account.price.cost(900, 40))
    assert ("one two " in wire.seen) == streamed


def test_a_saved_history_with_tools_is_sent_in_pairs(wire):
    wire.server.script.extend([Answer(calls=[("compute_stats", {"numbers": [1, 2]})]), "The mean is 1.5."])
    chat = say(chats.new_chat(["full"], "sales-analyst"), "Mean of 1 and 2?", wire.engine())
    say(chat, "And again?", wire.engine())
    calls, results = calls_and_results(wire.server.requests[-1])
    assert len(calls) == 1
    assert calls == results


@streamed_or_not
def test_a_wrong_key_is_tried_once(wire, streamed):
    with pytest.raises(RunStopped, match="refused the API key") as failure:
        wire.reply(streamed, Answer(status=401))
    assert len(wire.server.requests) == 1
    assert without_key(failure)


@streamed_or_not
@pytest.mark.parametrize("status", [429, 500])
def test_a_busy_server_is_asked_again(wire, streamed, status):
    reply = wire.reply(streamed, Answer(status=status, headers={"retry-after": 0}), Answer(status=status), "Now.")
    assert (reply.text, len(wire.server.requests), len(reply.calls)) == ("Now.", 3, 1)


@streamed_or_not
@pytest.mark.parametrize(
    ("status", "kind", "cause", "requests"), [(429, RunStopped, "limiting the rate", 6), (500, CallFailed, "500", 5)]
)
def test_a_server_that_stays_busy_gives_no_reply(wire, streamed, status, kind, cause, requests):
    wire.server.default = Answer(status=status)
    with pytest.raises(kind, match=cause) as failure:
        wire.reply(streamed)
    assert (len(wire.server.requests), wire.loop.calls) == (requests, [])
    assert without_key(failure)


@pytest.mark.parametrize("cut", ["drop", "early"])
def test_a_cut_stream_is_an_error_and_still_paid_for(wire, cut):
    with pytest.raises(CallFailed, match="cut") as failure:
        wire.reply(True, Answer(LONG, cut=cut))
    assert len(wire.loop.calls) == 1
    assert wire.loop.engine.account.spent > 0
    assert without_key(failure)


@streamed_or_not
@pytest.mark.parametrize(
    ("openai", "anthropic", "cause"), [("length", "max_tokens", "token limit"), ("content_filter", "refusal", "filter")]
)
def test_a_reply_that_was_cut_off_or_filtered_is_a_named_failure(wire, streamed, openai, anthropic, cause):
    wire.server.default = Answer(LONG, finish=openai if wire.vendor == "openai" else anthropic)
    with pytest.raises(CallFailed, match=cause):
        wire.reply(streamed)
    assert len(wire.loop.calls) == 1


@streamed_or_not
def test_cached_tokens_are_paid_for_at_their_own_rates(wire, streamed):
    written = 1000 * (wire.vendor == "anthropic")
    wire.reply(streamed, Answer("Fine.", usage=(100_000, 200, 98_000, written)))
    by_hand = {"openai": 2000 * 2.5 + 98_000 * 1.25 + 200 * 10, "anthropic": 1000 + 9800 + 1250 + 200 * 5}
    assert wire.loop.engine.account.spent == pytest.approx(by_hand[wire.vendor] / 1e6)


def test_a_tool_call_cut_half_way_is_not_run(wire):
    with pytest.raises(CallFailed, match="cut"):
        wire.reply(True, Answer(calls=[("compute_stats", {"numbers": list(range(20))})], cut="early"))
    assert len(wire.server.requests) == 1


def test_a_stream_that_stalls_times_out(wire, monkeypatch):
    monkeypatch.setenv("MEMLAB_TIMEOUT", "0.3")
    with pytest.raises((CallFailed, RunStopped), match="in time"):
        wire.reply(True, Answer(LONG, pause=30))


def test_a_cut_body_is_asked_for_again(wire):
    assert wire.reply(False, Answer(LONG, cut="drop"), "Whole.").text == "Whole."


@streamed_or_not
def test_a_prompt_that_is_too_long_is_an_overflow(wire, streamed):
    with pytest.raises(ContextOverflow):
        wire.reply(streamed, Answer("prompt is too long: 300000 tokens > 200000 maximum", status=400))


def test_no_key_reaches_a_record_a_chat_a_file_or_the_log(wire, home, caplog):
    caplog.set_level(logging.INFO)
    wire.server.script.extend(["Fine.", Answer(status=400)])
    scenario = Scenario(sessions=[{"turns": [{"user": "One."}, {"user": "Two."}]}])
    record = Run(scenario, ["full"], Settings(live=True), wire.engine()).execute()
    archive.save(record)
    wire.server.script.append(Answer(status=400))
    chat = say(chats.new_chat(["full"]), "Three.", wire.engine())

    assert "[key]" in record.results[0].failures[0].text
    assert "[key]" in chat.columns[0].unsent[0].error
    files = [path for path in home.rglob("*") if path.is_file() and "models" not in path.parts]
    assert {path.relative_to(home).parts[0] for path in files} >= {"runs", "chats", "journal"}
    assert not any(KEY.encode() in path.read_bytes() for path in files)
    assert KEY not in caplog.text
