"""The habits of real servers, each played by a stand-in on loopback in the words of its docs or source."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from memlab.agent.ask import ask
from memlab.base.errors import CallFailed, ContextOverflow, RunStopped
from memlab.conversation.context import Context, Note, exchanges_of
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.lab.probes.model_writer import Questions, WriteProbes
from memlab.memory.upkeep.summarise import Summarise
from memlab.models import meter
from memlab.models.connection import Connection
from memlab.models.journal import Journal
from tests.agent.helpers import loop_for
from tests.helpers import scenario_of, small_talk
from tests.stand_in_servers import Answer, StandIn


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(meter, "BACK_OFF_SECONDS", (0, 0, 0, 0))
    with StandIn() as server:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.anthropic_url)
        monkeypatch.setenv("OLLAMA_BASE_URL", server.openai_url)
        yield server


def engine_on(server, model="some-model"):
    return Engine(Connection(model, None if ":" in model else server.openai_url, "a-stand-in-key"))


def history(turns):
    return exchanges_of(scenario_of(turns))


def asked(engine, turns=(), question="Well?", retrieved=()):
    context = Context(history=history(turns) if turns else [], retrieved=list(map(Note, retrieved)))
    return ask(engine, "Be brief.", context, question, [])


TOO_LARGE = "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 45000."
SPENT = "Budget has been exceeded! Current cost: 5.01, Max budget: 5.0"


@pytest.mark.parametrize(
    ("answer", "kind", "words"),
    [
        (Answer(TOO_LARGE, status=429), CallFailed, "waiting cannot help"),
        (Answer(TOO_LARGE.replace("min", "minute"), status=413), CallFailed, "waiting cannot help"),
        *((Answer(SPENT, status=status), RunStopped, "budget is spent") for status in (400, 429)),
        (Answer("Key is out of funds", status=422, error_type="budget_exceeded"), RunStopped, "budget is spent"),
        (Answer("Invalid model name passed in model=x", status=400), RunStopped, "does not know the model"),
        (Answer("model 'x' not found", status=404), RunStopped, "does not know the model"),
        (Answer("key not allowed to access model. Tried to access x", status=401), RunStopped, "not let this key use"),
        (Answer("Country, region, or territory not supported", status=403), RunStopped, r"\(403\): Country"),
        (Answer("Your API key is not valid", status=403), RunStopped, "refused the API key"),
    ],
)
def test_what_waiting_cannot_mend_is_named_at_the_first_try(server, answer, kind, words):
    server.default = answer
    with pytest.raises(kind, match=words):
        asked(engine_on(server))
    assert len(server.requests) == 1


def test_a_guardrail_fails_one_call_and_not_the_run(server):
    server.script.extend(["Fine.", Answer("Blocked by a guardrail", status=403)])
    engine = engine_on(server)
    asked(engine)
    with pytest.raises(CallFailed, match="guardrail"):
        asked(engine)
    assert asked(engine) == "OK."


def test_a_limit_that_only_large_requests_meet_fails_only_those(server):
    limited = Answer("This request would exceed the rate limit of 30,000 input tokens per minute.", status=429)
    server.default = lambda request: limited if "Remark" in str(request.body) else "OK."
    engine = engine_on(server)
    with pytest.raises(CallFailed, match="larger than the limit per minute"):
        asked(engine, small_talk(3))
    assert asked(engine) == "OK."


def test_a_limit_that_lasts_for_hours_is_not_waited_for(server):
    server.default = Answer("Daily limit reached", status=429, headers={"retry-after": 3600})
    with pytest.raises(RunStopped, match="Daily limit"):
        asked(engine_on(server))
    assert len(server.requests) == 2


def ollama(window):
    """It keeps the system prompt and the newest messages that fit, and reports the tokens that it kept."""

    def answer(request):
        system, *sizes = [len(str(message["content"])) // 3 + 4 for message in request.body["messages"]]
        while len(sizes) > 1 and system + sum(sizes) > window:
            sizes.pop(0)
        return Answer("OK.", usage=(min(system + sum(sizes), window), 2))

    return answer


@pytest.mark.parametrize(("model", "window"), [("ollama:llama3.2", 1800), ("llama3.2", 2048)])
def test_ollama_dropping_a_few_old_messages_is_an_overflow(server, model, window):
    server.default, engine = ollama(window), engine_on(server, model)
    assert asked(engine, small_talk(window // 18 - 4)) == "OK."
    with pytest.raises(ContextOverflow, match="cut the prompt"):
        asked(engine, small_talk(window // 18 + 3))
    with pytest.raises(ContextOverflow, match="cut the prompt"):
        asked(engine, question="What was said about it? " * (window // 7))
    assert all("max_completion_tokens" not in request.body for request in server.requests)


def test_a_template_that_leaves_out_the_tools_has_not_cut_the_prompt(server):
    server.default = lambda request: Answer("OK.", usage=(len(str(request.body["messages"])) // 5, 2))
    chat = loop_for(engine_on(server), "Well, " * 620)
    assert chat.answer().text == "OK." and 0.6 * chat.calls[0].input_tokens > max(chat.calls[0].reported_input, 900)


def test_a_compact_vocabulary_is_not_mistaken_for_a_cut(server):
    server.default = lambda request: Answer("OK.", usage=(len(json.dumps(request.body["messages"])) // 10, 2))
    engine = engine_on(server)
    assert [asked(engine, small_talk(100)) for _ in range(3)] == ["OK."] * 3
    assert (len(server.requests), len(engine.account.aside)) == (4, 1)


@pytest.mark.parametrize(
    "words",
    [
        "'max_tokens' or 'max_completion_tokens' is too large: {limit}. This model's maximum context length is 2048 "
        "tokens and your request has {size} input tokens.",
        "This model's maximum context length is 2048 tokens. However, you requested {limit} output tokens and your "
        "prompt contains at least {size} input tokens.",
        "This model's maximum context length is 2048 tokens. However, you requested {total} tokens ({size} in the "
        "messages, {limit} in the completion).",
    ],
)
def test_vllm_takes_a_prompt_that_fits_whatever_the_limit_on_the_reply(server, words):
    def vllm(request):
        size, limit = len(json.dumps(request.body["messages"])) // 4, request.limit or 0
        refusal = Answer(words.format(size=size, limit=limit, total=size + limit), status=400)
        return refusal if size + limit > 2048 else "It fits."

    server.default, engine = vllm, engine_on(server)
    chat = loop_for(engine, "Hello")
    chat.watch = lambda reply: None
    assert (asked(engine, small_talk(20)), chat.answer().text) == ("It fits.", "It fits.")
    with pytest.raises(ContextOverflow):
        asked(engine, small_talk(200))


def test_a_strict_chat_template_gets_the_two_sides_in_turn(server):
    looked = {"user": "Three", "tools": [{"name": "look", "args": {}, "result": "Four"}]}
    turns = [{"assistant": "Zero"}, {"user": "One"}, ("Two", "Aa"), {"assistant": "Bb"}, looked, {"user": "Five"}]
    asked(engine_on(server), turns, "Six", ["Recalled"])
    system, *messages = server.requests[0].body["messages"]
    roles = [message["role"] for message in messages]
    assert (system["role"], roles[0]) == ("system", "user")
    assert not [pair for pair in pairwise(roles) if pair[0] == pair[1] or pair == ("tool", "user")]
    assert re.search("Zero.*One.*Two.*Aa.*Bb.*Three.*Four.*Five.*Recalled.*Six", str(messages))


def test_a_context_filled_by_parallel_requests_is_tried_alone(server):
    def llama_cpp(request):
        full = server._at_once > 1 or "Remark" in str(request.body)
        return Answer("Context size has been exceeded.", status=500) if full else Answer("OK.", delay=0.1)

    server.default, engine = llama_cpp, engine_on(server)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: asked(engine), range(5))) == ["OK."] * 5
    assert engine.account.one_at_a_time
    with pytest.raises(ContextOverflow):
        asked(engine, small_talk(1))


def marked(request):
    """The text of each block that ends a cached prefix, and whether the request's end does."""
    blocks = [*request.body.get("system", []), *(b for message in request.body["messages"] for b in message["content"])]
    texts = [block["text"] for block in blocks if isinstance(block, dict) and "cache_control" in block]
    return [text.split("\n")[0] for text in texts], "cache_control" in request.body


def test_claude_is_told_to_cache_the_prefix_before_retrieved_memory(server):
    engine = engine_on(server, "anthropic:claude-haiku-4-5")
    asked(engine, small_talk(2), retrieved=["It changes every turn."])
    chat = loop_for(engine, "Hello")
    chat.context = Context(history=history(small_talk(3)), retrieved=[Note("So does this.")])
    reply = chat.answer()
    upkeep_for(engine).do(Summarise("", history(small_talk(2)), 50))
    probe, turn, summary = server.requests
    assert marked(probe) == (["Be brief.", "Reply number 1."], False)
    assert (marked(turn)[0][-1], marked(turn)[1]) == ("Reply number 2.", True)
    assert "cache_control" in turn.body["tools"][-1] and str(turn.body).count("cache_control") <= 4
    assert "cache_control" not in str(summary.body) and "cache-point" not in str(reply.messages)


def test_a_useless_reply_is_not_kept_for_the_next_attempt(server, tmp_path):
    def attempt():
        engine = engine_on(server)
        engine.account.journal = Journal(tmp_path / "journal")
        return upkeep_for(engine).do(Summarise("", history(small_talk(2)), 50))

    server.script.extend([" ", " ", "A summary."])
    with pytest.raises(CallFailed):
        attempt()
    assert (attempt(), attempt(), len(server.requests)) == ("A summary.", "A summary.", 3)


def test_a_summary_that_makes_up_more_turns_is_sent_back(server):
    server.script.extend(["<summary>\n</summary>\n<new_turns>\nUser: And my cat?", "<summary>Two remarks.</summary>"])
    assert upkeep_for(engine_on(server)).do(Summarise("", history(small_talk(2)), 50)) == "Two remarks."


def test_a_model_that_runs_on_instead_of_calling_a_tool_is_held_to_a_schema(server):
    server.default = lambda r: Answer("Well, well", finish="length") if r.tool_names else '{"questions": []}'
    assert upkeep_for(engine_on(server)).do(WriteProbes("Ask.", Questions, "User: Hi", 1)).questions == []


def test_a_model_that_turns_out_to_think_gets_room_for_it(server):
    thought = "<think>Okay, let me look at these turns"
    server.default = lambda r: f"{thought}</think>Short." if r.limit > 3000 else Answer(thought, finish="length")
    upkeep = upkeep_for(engine := engine_on(server))
    assert [upkeep.do(Summarise("", history(small_talk(2)), 50)) for _ in range(2)] == ["Short."] * 2
    assert (len(server.requests), len(upkeep.calls), len(engine.account.aside)) == (3, 2, 1)
    assert asked(engine_on(server, "deepseek-r1")) == "Short." and len(server.requests) == 4


@pytest.mark.parametrize(
    ("model", "address", "key"),
    [("b", "http://localhost:1/v1", "k3y!"), ("b", "http://localhost:2/v1", None), ("openai:gpt-4o", "", None)],
)
def test_a_typed_key_is_kept_only_for_the_same_server(model, address, key):
    assert Connection.typed(model, address, "", Connection("a", "http://localhost:1/v1", "k3y!")).api_key == key


def test_a_typed_key_is_kept_only_for_the_same_provider():
    in_use = Connection("anthropic:claude-haiku-4-5", None, "k3y!")
    keys = [Connection.typed(model, "", "", in_use).api_key for model in ("anthropic:claude-opus-5", "openai:gpt-4o")]
    assert keys == ["k3y!", None]
