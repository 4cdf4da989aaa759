"""Small logs in the shapes that their producers write, for the tests of values and for fuzzing."""

import json

from tests.importers.helpers import assistant, user


def text(words):
    return {"type": "text", "text": words}


def pi(name, parent, second, message):
    return {"type": "message", "id": name, "parentId": parent, "message": message | {"timestamp": 18e11 + second * 1e3}}


def pi_reply(content, usd, stop="stop"):
    usage = {"input": 3, "output": 5, "cacheRead": 100, "cacheWrite": 20, "cost": {"total": usd}}
    return assistant(content, usage=usage, model="claude-haiku-4-5", stopReason=stop)


def pi_call(name):
    return {"type": "toolCall", "id": name, "name": "read", "arguments": {"path": name}}


def pi_result(name):
    return {
        "role": "toolResult",
        "toolCallId": name,
        "toolName": "read",
        "content": [text(name)],
        "isError": name == "b",
    }


PI = [
    {"type": "session", "version": 3, "id": "s", "cwd": "/work"},
    pi("1", None, 0, user([text("Read both.")])),
    pi("2", "1", 1, pi_reply([], 0.5, "error")),
    pi("3", "2", 2, pi_reply([text("Reading."), pi_call("a"), pi_call("b")], 1, "toolUse")),
    pi("4", "3", 3, pi_result("a")),
    pi("5", "4", 4, pi_result("b")),
    pi("6", "5", 5, pi_reply([text("Done.")], 2)),
    pi("7", "6", 6, user("Given up.")),
    pi("8", "6", 7, user("One more.")),
    pi("9", "8", 8, pi_reply([pi_call("c")], 4, "toolUse")),
    pi("10", "9", 9, pi_result("c")),
]

SWE = {
    "trajectory": [],
    "history": [
        {"role": "system", "content": "You mend code.", "agent": "main"},
        user("An example task.", is_demo=True),
        user("Mend the bug."),
        assistant("Let me look.\n```\nls\n```", thought="Let me look.", action="ls"),
        user("a.py"),
    ],
    "replay_config": {
        "agent": {
            "tools": {
                "parse_function": {"type": "function_calling"},
                "command_docs": "goto:\n  docstring: moves\n  signature: goto <n>\n  arguments:\n"
                "    - n (integer) [required]: the line\n\nsubmit:\n  docstring: ends\n  signature: submit\n",
            }
        }
    },
}


def otel(role, *parts):
    return {"role": role, "parts": list(parts)}


def span(sent, reply, tokens):
    values = {
        "input.messages": {"stringValue": json.dumps(sent)},
        "output.messages": {"stringValue": json.dumps([reply])},
        "usage.input_tokens": {"intValue": str(tokens)},
        "tool.definitions": {"stringValue": json.dumps([{"type": "function", "name": "weigh"}])},
    }
    attributes = [{"key": f"gen_ai.{key}", "value": value} for key, value in values.items()]
    return {"startTimeUnixNano": str((1_800_000_000 + tokens) * 10**9), "attributes": attributes}


ASK = otel("user", {"type": "text", "content": "Weigh it."})
CALL = otel("assistant", {"type": "tool_call", "id": "1", "name": "weigh", "arguments": {"hive": 2}})
RESULT = otel("tool", {"type": "tool_call_response", "id": "1", "response": "41 kg"})
REPLY = otel("assistant", {"type": "text", "content": "It is 41 kg."})
OTLP = {"resourceSpans": [{"scopeSpans": [{"spans": [span([ASK, CALL, RESULT], REPLY, 30), span([ASK], CALL, 10)]}]}]}

WEIGH = {"toolCallId": "1", "toolName": "weigh"}
TYPED_PARTS = {
    "Vercel AI SDK messages": [
        otel("user", text("Weigh it."), {"type": "file", "mediaType": "image/png", "url": "data:,"}),
        otel(
            "assistant",
            {"type": "step-start"},
            {"type": "reasoning", "text": "A scale would do."},
            {
                "type": "tool-weigh",
                "toolCallId": "1",
                "state": "output-available",
                "input": {"hive": 2},
                "output": "41 kg",
            },
            {"type": "step-start"},
            text("It is 41 kg."),
        ),
    ],
    "Vercel AI SDK messages, for the model": [
        user("Weigh it."),
        assistant([{"type": "tool-call", **WEIGH, "input": {"hive": 2}}]),
        {"role": "tool", "content": [{"type": "tool-result", **WEIGH, "output": {"type": "text", "value": "41 kg"}}]},
        assistant("It is 41 kg."),
    ],
    "Vercel AI SDK messages, version 4": [
        user("Weigh it."),
        otel(
            "assistant",
            {
                "type": "tool-invocation",
                "toolInvocation": {**WEIGH, "state": "result", "args": {"hive": 2}, "result": "41 kg"},
            },
            text("It is 41 kg."),
        )
        | {"content": "It is 41 kg."},
    ],
    "Bedrock Converse messages": [
        user([{"text": "Weigh it."}, {"cachePoint": {"type": "default"}}]),
        assistant(
            [
                {"reasoningContent": {"reasoningText": {"text": "A scale would do."}}},
                {"toolUse": {"toolUseId": "1", "name": "weigh", "input": {"hive": 2}}},
            ]
        ),
        user(
            [{"toolResult": {"toolUseId": "1", "content": [{"text": "41 kg"}, {"image": {"source": {"bytes": "eA"}}}]}}]
        ),
        assistant([{"text": "It is 41 kg."}]),
    ],
    "LlamaIndex messages": [
        {"role": "user", "blocks": [{"block_type": "text", "text": "Weigh it."}]},
        {
            "role": "assistant",
            "blocks": [
                {"block_type": "tool_call", "tool_call_id": "1", "tool_name": "weigh", "tool_kwargs": {"hive": 2}}
            ],
        },
        {
            "role": "tool",
            "additional_kwargs": {"tool_call_id": "1"},
            "blocks": [{"block_type": "text", "text": "41 kg"}],
        },
        {"role": "assistant", "blocks": [{"block_type": "text", "text": "It is 41 kg."}]},
    ],
    "OpenTelemetry GenAI messages": OTLP,
}

BEAM = [
    {
        "batch_number": 1,
        "turns": [[user("I am 65. ->-> 1,2", id=0, time_anchor="March-15-2024"), assistant("Noted.", id=1)]],
    }
]
BEAM_QUESTIONS = {
    "abstention": [{"question": "Where do I live?", "ideal_response": "That was not said."}],
    "knowledge_update": [
        {
            "question": "How old am I?",
            "answer": "You are 65.",
            "rubric": ["LLM response should state: 65"],
            "source_chat_ids": {"original_info": [0], "updated_info": [1, 99]},
        }
    ],
}

BUILT = {"pi": PI, "swe": SWE, "beam": BEAM, **TYPED_PARTS}
