"""Agents' logs: steps, bills, tool definitions and typed parts. Also BEAM, and folders."""

import json
from datetime import datetime

import pytest

from memlab.base.errors import MemlabError
from memlab.conversation.scenario import ToolDefinition, Usage
from memlab.importers import join, read_file, read_paths, read_uploads
from memlab.lab.probes import editing
from tests.importers import agent_logs as logs
from tests.importers.agent_logs import text
from tests.importers.helpers import HELLO, SAMPLES, assistant, billed, calls, left_out, lines, read, texts, user, zipped


def test_pi_keeps_each_step_and_the_whole_bill():
    imported = read(lines(logs.PI))
    first, second = imported.pick().turns
    assert texts(imported) == [("Read both.", "Reading.\n\nDone."), ("One more.", "")]
    assert [found[2:] for found in calls(imported)] == [("a", False, False), ("b", True, True), ("c", False, False)]
    assert [(each.said, each.time.second, each.usage.usd) for each in first.requests] == [
        ("Reading.", 2, 1.5),
        ("", 5, 2),
    ]
    # The log ends on a result, so no reply was asked for.
    assert [each.usage for each in second.requests] == [
        Usage(input=123, cache_read=100, cache_write=20, output=5, usd=4, model="claude-haiku-4-5")
    ]


def test_what_a_log_knows_outlasts_saving_joining_and_editing():
    scenario, tools = read(lines(logs.PI)).pick(), read(logs.SWE).pick()
    assert read(scenario.to_yaml(), "saved.yaml").pick() == scenario
    joined = join([tools, scenario])
    assert (joined.tool_definitions, joined.turns[0].requests) == (tools.tool_definitions, scenario.turns[0].requests)
    rows = editing.turn_rows(joined)
    assert editing.from_rows(joined, rows, [], {}) == joined
    rows[0]["assistant"], rows[1]["assistant"], rows[2]["tools"] = "Done.", "Read.", ""
    first, second, third = editing.from_rows(joined, rows, [], {}).turns
    assert [(each.said, each.usage.usd) for each in first.requests] == [("", 1.5), ("", 2)]
    assert (len(second.requests), third.requests) == (2, ())


def test_swe_agent_without_function_calls_is_one_turn():
    imported = read(logs.SWE)
    assert texts(imported) == [("Mend the bug.", "Let me look.")]
    assert calls(imported) == [("bash", {"command": "ls"}, "a.py", False, False)]
    goto, submit = imported.pick().tool_definitions
    assert (goto.parameters["required"], submit.description) == (["n"], "ends")


def claude(*records):
    """Each record follows the one before, unless it names its parent."""
    return lines({"uuid": str(n), "parentUuid": str(n - 1)} | record for n, record in enumerate(records))


def test_claude_code_bills_a_reply_once_and_reads_only_the_main_line():
    def piece(part, output):
        usage = {"input_tokens": 4, "cache_read_input_tokens": 90, "output_tokens": output}
        return {"message": assistant([part], id="msg_1", usage=usage)}

    def use(name):
        return {"type": "tool_use", "id": name, "name": "Read", "input": {}}

    def result(name):
        return {"message": user([{"type": "tool_result", "tool_use_id": name, "content": name}])}

    log = claude(
        {"message": user("<command-message>review</command-message><command-name>/review</command-name>")},
        {"message": user("Review the code."), "isMeta": True},
        piece(use("a"), 1),
        result("a"),
        piece(use("b"), 30) | {"parentUuid": "2"},
        result("b"),
        {"message": user("A subagent's task."), "isSidechain": True},
        {"message": assistant("Fine.", id="msg_2"), "parentUuid": "5"},
        {"message": user("Given up.")},
        {"message": assistant("Gone.", id="msg_3")},
        {"message": user([text("<system-reminder>Be brief.</system-reminder>"), text("Go on.")]), "parentUuid": "7"},
        {"message": user("[Request interrupted by user]")},
        {"message": user("The story so far."), "isCompactSummary": True},
    )
    imported = read(log)
    assert texts(imported) == [("/review\n\nReview the code.", "Fine."), ("Go on.", "")]
    assert [(found[2], found[4]) for found in calls(imported)] == [("a", False), ("b", True)]
    assert imported.pick().turns[0].requests[0].usage == Usage(input=94, cache_read=90, output=30)
    assert not imported.warnings
    assert "1 line of the log could not be read" in read(log + '{"uuid": "1').pick().warnings[0]


def test_a_skills_body_is_the_result_of_its_call():
    assert calls(read_file(SAMPLES / "claude-code-session.jsonl"))[1][2].endswith("Keep each note to one line.")


@pytest.mark.parametrize("count_first", [True, False])
def test_codex_counts_each_request_once_wherever_its_count_stands(count_first):
    def count(last, total):
        info = {"last_token_usage": {"input_tokens": last, "cached_input_tokens": 8}, "total_token_usage": total}
        return [{"type": "event_msg", "payload": {"type": "token_count", "info": info}}] * 2

    def items(*payloads):
        return [{"type": "response_item", "payload": payload} for payload in payloads]

    step = items(
        {"type": "function_call", "name": "shell", "call_id": "1"}, {"type": "function_call_output", "call_id": "1"}
    )
    pairs = [(step, count(10, 10)), (items(assistant("Done.")), count(30, 40))]
    log = items(user([text("Go.")])) + [
        each for pair in pairs for half in pair[:: -1 if count_first else 1] for each in half
    ]
    log += [
        *items(user([text("Undone.")])),
        {"type": "event_msg", "payload": {"type": "thread_rolled_back", "num_turns": 1}},
    ]
    assert billed(read(lines(log)).pick()) == [[10, 30]]


@pytest.mark.parametrize("name", logs.TYPED_PARTS)
def test_typed_parts_are_read_alike(name):
    imported = read(logs.TYPED_PARTS[name])
    assert (imported.format, imported.warnings) == (name.partition(",")[0], [])
    assert texts(imported) == [("Weigh it.", "It is 41 kg.")]
    assert calls(imported) == [("weigh", {"hive": 2}, "41 kg", False, False)]


def test_requests_that_repeat_the_history_are_one_conversation():
    assert billed(read(logs.OTLP).pick()) == [[10, 30]]

    def row(sent, reply):
        response = {"choices": [{"message": assistant(reply)}], "usage": {"prompt_tokens": len(sent)}}
        return {"request": {"messages": sent}, "response": response}

    imported = read(lines([row(HELLO[:1], "Hi"), row([user("Other")], "Yes"), row([*HELLO, user("Bye")], "Bye")]))
    assert (texts(imported, 1), texts(imported, 2)) == ([("Hello", "Hi"), ("Bye", "Bye")], [("Other", "Yes")])
    assert billed(imported.pick(1)) == [[1], [3]]


@pytest.mark.parametrize(
    "usage",
    [
        {"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 60}},
        {"input_tokens": 40, "output_tokens": 7, "cache_read_input_tokens": 60, "cache_creation": {}},
        {"input_tokens": 100, "output_tokens": 7, "cache_read_tokens": 60},
        {"input_tokens": 100, "output_tokens": 7, "input_token_details": {"cache_read": 60}},
        {"prompt_tokens": "100", "completion_tokens": "7", "cached_tokens": "60"},
        {"inputTokens": 40, "outputTokens": 7, "cacheReadInputTokens": 60},
        {"promptTokenCount": 100, "candidatesTokenCount": 4, "thoughtsTokenCount": 3, "cachedContentTokenCount": 60},
    ],
)
def test_every_providers_usage_means_the_same(usage):
    (request,) = read([HELLO[0], assistant("Hi", usage=usage)]).pick().turns[0].requests
    assert request.usage == Usage(input=100, cache_read=60, output=7)


SCHEMA = {"type": "object"}
TOOL = {"name": "weigh", "description": "Weighs."}


@pytest.mark.parametrize(
    "beside",
    [
        {"tools": [{"type": "function", "function": TOOL | {"parameters": SCHEMA}}]},
        {"tools": [TOOL | {"input_schema": SCHEMA}]},
        {"tools": json.dumps([TOOL | {"parameters": SCHEMA}])},
        {"config": {"tools": [{"functionDeclarations": [TOOL | {"parameters": SCHEMA}]}]}},
        {"toolConfig": {"tools": [{"toolSpec": TOOL | {"inputSchema": {"json": SCHEMA}}}]}},
    ],
)
def test_tool_definitions_in_every_wrapping(beside):
    scenario = read({"messages": HELLO} | beside).pick()
    assert (scenario.tool_definitions, scenario.turns[0].requests) == ((ToolDefinition(**TOOL, parameters=SCHEMA),), ())


PNG = "iVBORw0KGgo" + "Ab+/" * 500


@pytest.mark.parametrize(
    "output",
    [
        {"type": "computer_screenshot", "image_url": f"data:image/png;base64,{PNG}"},
        json.dumps({"content": [{"type": "image", "data": PNG}]}),
        f"![plot](data:image/png;base64,{PNG})",
    ],
)
def test_a_pictures_bytes_are_not_text(output):
    call = {"type": "computer_call", "call_id": "1"}
    imported = read([HELLO[0], call, call | {"type": "computer_call_output", "output": output}])
    assert len(calls(imported)[0][2]) < 60
    assert "Images, audio and attached files (1)" in left_out(imported)


def test_beam_with_its_questions_as_a_file_a_folder_a_zip_or_an_upload(tmp_path):
    members = {"3/chat.json": json.dumps(logs.BEAM), "3/probing_questions.json": json.dumps(logs.BEAM_QUESTIONS)}
    (tmp_path / "3").mkdir()
    for name, content in members.items():
        (tmp_path / name).write_text(content)
    scenario = read_file(tmp_path / "3/chat.json").pick()
    assert (scenario.turns[0].user, scenario.sessions[0].date) == ("I am 65.", datetime(2024, 3, 15))
    assert [(probe.kind, probe.answers, probe.evidence) for probe in scenario.probes] == [
        ("abstention", (), ()),
        ("knowledge_update", ("65", "You are 65."), ("t1.user", "t1.assistant")),
    ]
    chat, questions = (content.encode() for content in members.values())
    uploaded = read_uploads([("probing_questions.json", questions), ("chat.json", chat)])
    assert read_file(tmp_path).pick() == read(zipped(members)).pick() == uploaded.pick() == scenario


def test_a_folder_passes_over_other_files_but_a_named_file_must_open(tmp_path):
    files = {"10.json": [user("Ten"), HELLO[1]], "2.json": HELLO, "package.json": {"name": "x"}, ".hidden.json": HELLO}
    for name, content in files.items():
        (tmp_path / name).write_text(json.dumps(content))
    imported = read_paths([tmp_path, SAMPLES / "pairs.json"])
    assert [entry.title for entry in imported.listing()] == ["Hello", "Ten", "My locker is number 48."]
    assert "Other files (1)" in left_out(imported)
    with pytest.raises(MemlabError, match="package.json is not a conversation"):
        read_paths([tmp_path / "2.json", tmp_path / "package.json"])


@pytest.mark.parametrize("other", ["1/chat.json", "2/another-chat.json"])
def test_beams_questions_never_go_to_a_chat_that_may_not_be_theirs(other):
    own = "[{" if other.startswith("1") else logs.BEAM
    imported = read(zipped({other: logs.BEAM, "2/chat.json": own, "2/probing_questions.json": logs.BEAM_QUESTIONS}))
    assert not any(scenario.probes for scenario in imported.scenarios)
    assert "Files of questions (1)" in left_out(imported)


def test_a_picture_is_left_out_of_a_result_that_stands_in_its_call():
    call = {"name": "shoot", "arguments": {}, "result": "Saved data:image/png;base64," + "A" * 400}
    assert calls(read([user("Look."), assistant("Done.", tool_calls=[call])]))[0][2] == "Saved [media]"
