"""Message lists in every dialect and wrapper."""

import json
from datetime import datetime

import pytest

from tests.importers.helpers import HELLO, assistant, calls, left_out, lines, read, sample, texts, user


def call(name, call_id, arguments="{}"):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def result(call_id, content):
    return {"role": "tool", "tool_call_id": call_id, "content": content}


@pytest.mark.parametrize(
    "content",
    [
        {"messages": HELLO},
        {"model": "x", "input": HELLO},
        {"custom_id": "1", "body": {"messages": HELLO}},
        {"data": {"chat": {"log": HELLO}}},
        {"messages": json.dumps(HELLO)},
        [HELLO],
        lines(HELLO),
        lines({"type": message["role"], "message": message} for message in HELLO),
        "".join(json.dumps(message, indent=1) for message in HELLO),
        f"// saved by hand\n```json\n{json.dumps(HELLO)}\n```\n",
        {"request": {"messages": HELLO[:1]}, "response": {"choices": [{"message": HELLO[1]}]}},
        {"input": "Hello", "output": [HELLO[1]]},
        [HELLO[0], {"object": "chat.completion", "choices": [{"message": HELLO[1]}]}],
        [{"Role": "USER", "Content": "Hello"}, {"Role": " Assistant. ", "Content": "Hi"}],
        [{"sender": "human", "text": "Hello"}, {"sender": "bot", "text": "Hi"}],
        [{"role": m["role"], "parts": [{"type": "text", "text": m["content"]}]} for m in HELLO],
        {"conversation": [{"assistant": "Hi", "human": "Hello"}]},
        [{"type": "human", "content": "Hello"}, {"type": "AIMessageChunk", "content": "Hi"}],
        [
            {"lc": 1, "id": ["langchain", "HumanMessage"], "kwargs": {"content": "Hello"}},
            {"type": "chat", "data": {"role": "assistant", "content": "Hi"}},
        ],
        [{"parts": [{"text": "Hello"}]}, {"role": "model", "parts": ["Hi"]}],
        [HELLO[0], assistant("<think>Greet them.</think>\nHi")],
        "messages:\n- role: user\n  content: Hello\n- role: assistant\n  content: Hi\n",
    ],
)
def test_wrappers_and_spellings_give_the_same_turn(content):
    assert texts(read(content)) == [("Hello", "Hi")]


def test_either_side_may_be_missing_and_texts_of_one_side_are_joined():
    messages = [assistant("Welcome"), user("A"), assistant(None), user("B"), assistant("C"), assistant(4), user("D")]
    assert texts(read(messages)) == [("", "Welcome"), ("A\n\nB", "C\n\n4"), ("D", "")]


def test_results_find_their_calls_and_one_request_makes_them_parallel():
    imported = read(
        [
            user("Go"),
            assistant(None, tool_calls=[call("a", "1", '{"x": 1}'), call("a", "2", "{broken")]),
            result("2", "second"),
            result("1", [{"type": "text", "text": "first"}]),
            result("9", "nobody asked"),
            assistant(None, tool_calls=[call("unanswered", "3")]),
            assistant(None, function_call={"name": "old", "arguments": ""}),
            {"role": "function", "name": "old", "content": {"n": 1}},
        ]
    )
    assert calls(imported) == [
        ("a", {"x": 1}, "first", False, False),
        ("a", {"input": "{broken"}, "second", False, True),
        ("unanswered", {}, "", False, False),
        ("old", {}, '{"n": 1}', False, False),
    ]
    assert "Tool results without a call (1)" in left_out(imported)
    assert "Results of tool calls (1)" in left_out(imported)


def test_an_id_used_again_means_the_newer_call():
    ask = assistant(None, tool_calls=[call("a", "call_0")])
    imported = read([user("One"), ask, user("Two"), ask, result("call_0", "2"), ask, result("call_0", "3")])
    assert [found[2] for found in calls(imported)] == ["", "2", "3"]


@pytest.mark.parametrize(
    ("name", "instructions", "expected"),
    [
        ("anthropic.json", "You run the", [({"kiln": "big"}, True), ({"kiln": "K2"}, False)]),
        ("pydantic-ai-0.0.12.json", "You keep the", [({"voice": "alto"}, False)]),
        ("pydantic-ai-0.0.19.json", "You advise", [({"plant": "broad bean"}, True), ({"crop": "broad bean"}, False)]),
        ("gemini.json", "You assist", [({"hive": 2}, False)]),
        ("langchain.json", "You help in", [({"job": 88}, False)]),
        ("sharegpt.json", "You help amateur", [({"body": "Saturn"}, False)]),
        ("openai-responses.json", "You help look", [({"kind": "nitrate"}, False)]),
        ("llm-logs.json", "You advise", [({"place": "Heron Lock"}, False)]),
    ],
)
def test_instructions_arguments_results_and_failures_are_kept(name, instructions, expected):
    imported = read(sample(name))
    assert imported.pick().instructions.startswith(instructions)
    assert not imported.pick().restart_between_sessions
    assert [(args, failed) for _, args, text, failed, parallel in calls(imported) if text and not parallel] == expected


def test_a_dump_from_the_installed_pydantic_ai():
    from pydantic_ai import messages as m

    picture = m.BinaryContent(b"png", media_type="image/png")
    history = [
        m.ModelRequest([m.UserPromptPart(["Look", picture, m.TextContent("closely")])], instructions="Be brief."),
        m.ModelResponse([m.ToolCallPart("zoom", {}, "1"), m.ToolCallPart("crop", None, "2")]),
        m.ModelRequest(
            [m.ToolReturnPart("crop", "No.", "2", outcome="denied"), m.ToolReturnPart("zoom", ["Done", picture], "1")],
            instructions="Be brief.",
        ),
        m.ModelResponse([m.ThinkingPart("Hm"), m.TextPart("A cat.")]),
    ]
    imported = read(m.ModelMessagesTypeAdapter.dump_json(history))
    assert texts(imported) == [("Look\n\nclosely", "A cat.")]
    assert calls(imported) == [("zoom", {}, "Done", False, False), ("crop", {}, "No.", True, True)]
    assert imported.pick().instructions == "Be brief."
    assert "files (2)" in left_out(imported)


def test_anthropic_user_text_beside_a_result_starts_a_turn():
    asked = assistant([{"type": "redacted_thinking"}, {"type": "tool_use", "id": "1", "name": "a", "input": {}}])
    answered = user([{"type": "text", "text": "Stop"}, {"type": "tool_result", "tool_use_id": "1", "content": "7"}])
    imported = read({"system": [{"type": "text", "text": "Be kind."}], "messages": [user("Go"), asked, answered]})
    assert texts(imported) == [("Go", ""), ("Stop", "")]
    assert calls(imported) == [("a", {}, "7", False, False)]
    assert (imported.format, imported.pick().instructions) == ("Anthropic messages", "Be kind.")


def test_gemini_sdk_dumps_and_streamed_replies():
    def content(role, **part):
        return {"role": role, "parts": [{"text": None, "function_call": None, "thought": None} | part]}

    imported = read(
        [
            content("user", text="Weigh it"),
            content("model", text="Checking"),
            content("model", function_call={"id": None, "name": "weigh", "args": None}),
            content("user", function_response={"id": None, "name": "weigh", "response": {"error": "stuck"}}),
            *(content("model", text=text) for text in ("it wei", "ghs 41.", "5", " ", "kg.", "Anything else?")),
        ]
    )
    assert texts(imported) == [("Weigh it", "Checking\n\nit weighs 41.5 kg.\n\nAnything else?")]
    assert calls(imported) == [("weigh", {}, '{"error": "stuck"}', True, False)]


def test_a_langchain_call_counts_once_wherever_it_is_written():
    block = {"type": "tool_use", "id": "1", "name": "a", "input": {}}
    reply = {"content": [block], "tool_calls": [{"name": "a", "args": {}, "id": "1"}]}
    failure = {"content": "boom", "tool_call_id": "1", "status": "error"}
    imported = read([{"type": "ai", "data": reply}, {"type": "tool", "data": failure}])
    assert calls(imported) == [("a", {}, "boom", True, False)]


def test_responses_items_that_the_provider_ran():
    search = {"type": "web_search_call", "id": "ws_1", "status": "failed", "action": {"query": "tides"}}
    assert calls(read([user("Go"), search])) == [("web_search", {"query": "tides"}, "", True, False)]


def test_llm_rows_are_grouped_and_put_in_time_order():
    rows = sample("llm-logs.json")
    other = rows[0] | {"conversation_id": "other", "prompt": "Hello", "response": "Hi"}
    imported = read([rows[2], other, rows[0], rows[1]])
    assert imported.pick(1) == read(rows).pick()
    assert texts(imported, 2) == [("Hello", "Hi")]


def test_rows_of_a_table_are_grouped_by_conversation():
    imported = read(lines(message | {"conversation_id": thread} for message in HELLO for thread in (1, 2)))
    assert texts(imported, 1) == texts(imported, 2) == [("Hello", "Hi")]


def test_an_unknown_role_is_named():
    aside = {"role": "narrator", "content": "Later..."}
    assert "role 'narrator' (1)" in left_out(read([*HELLO, aside]))
    assert read([aside, HELLO[1]]).pick().speakers.user == "narrator"


def test_later_system_prompts_are_counted():
    imported = read([{"role": "system", "content": "One"}, *HELLO, {"role": "developer", "content": "Two"}])
    assert imported.pick().instructions == "One"
    assert "Later system prompts (1)" in left_out(imported)


@pytest.mark.parametrize(
    "date",
    [
        1772443800,
        1772443800000,
        "1772443800.25",
        "2026-03-02T09:30:00Z",
        "2026-03-02 09:30+05:30",
        "2026/03/02 (Mon) 09:30",
        "9:30 am on 2 March, 2026",
        "March 2, 2026 9:30 AM",
        "Mon Mar 02 2026 09:30:00 GMT+0100 (Central European Time)",
    ],
)
def test_dates_in_any_spelling(date):
    assert read([user("Hello", timestamp=date)]).pick().sessions[0].date == datetime(2026, 3, 2, 9, 30)


@pytest.mark.parametrize("date", ["01/02/2026", "9:30", "soon", 1e300, float("nan")])
def test_a_doubtful_date_is_reported_and_never_guessed(date):
    imported = read([user("Hello", timestamp=date)])
    assert imported.pick().sessions[0].date is None
    assert "Dates (1)" in left_out(imported)


def test_a_gap_of_hours_starts_a_session_and_midnight_does_not():
    times = ["2026-03-02 23:30", "2026-03-03 00:30", "2026-03-03 09:00"]
    sessions = read([m for time in times for m in (user("Q", timestamp=time), assistant("A"))]).pick().sessions
    assert [(session.date.hour, len(session.turns)) for session in sessions] == [(23, 2), (9, 1)]
