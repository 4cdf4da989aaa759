"""The trajectories of SWE-agent and mini-SWE-agent: one task, in which every later `user` message is a result."""

import re

from memlab.importers.pipeline import blocks, left_out, messages
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_dict, as_list, as_text, dicts, first, parsed

_COMMAND = re.compile(r"^(\S+):\n  docstring: (.*?)\n  signature: (.*?)(?=\n\n\S+:\n  docstring|\Z)", re.M | re.S)
_ARGUMENT = re.compile(r"^    - (\w+) \((\w+)\) \[(\w+)\]: (.*)", re.M)
_CODE = re.compile(r"```(?:bash|mswea_bash_command)\s*\n(.*?)\n```", re.S)
_DEMONSTRATIONS = left_out.Reason("Messages of demonstrations", "they are examples, not this task")


def is_conversation(record: Record) -> bool:
    is_mini = as_text(record.get("trajectory_format")).startswith("mini-swe-agent")
    return is_mini or ("trajectory" in record and any("agent" in each for each in dicts(record.get("history"))))


def read(record: Record) -> Draft:
    agent = as_dict(as_dict(parsed(record.get("replay_config"))).get("agent"))
    draft = Draft("SWE-agent trajectory", record.get("instance_id"))
    draft.offer_tools({"tools": _definitions(as_dict(agent.get("tools")))})
    draft.left_out.note_fields |= {"trajectory", "replay_config", "extra", "action"}
    awaits_result = False
    for message in dicts(first(record, "history", "messages")):
        role = message.get("role")
        if message.get("is_demo") or role == "exit":
            draft.left_out.put_aside(left_out.OWN_RECORDS if role == "exit" else _DEMONSTRATIONS, message)
        elif role == "user" and awaits_result:
            draft.further_result(blocks.result_text(message.get("content"), draft))
        else:
            call_id = next(iter(as_list(message.get("tool_call_ids"))), message.get("tool_call_id"))
            response = as_dict(as_dict(message.get("extra")).get("response"))
            billed = {"tool_call_id": call_id, "usage": response.get("usage"), "model": response.get("model")}
            if role == "assistant" and not message.get("tool_calls"):
                draft.left_out.excuse(message.get("content"))
                message = _with_call(message)
            messages.read_into(draft, [message | billed])
            awaits_result |= bool(message.get("tool_calls"))
    return draft


def _with_call(message: Record) -> Record:
    """Without function calling, the command stands in the text."""
    text = as_text(message.get("content"))
    command = message.get("action") or next(iter(_CODE.findall(text)), None)
    if not command:
        return message
    said = as_text(message.get("thought")) if "thought" in message else _CODE.sub("", text)
    return message | {"content": said, "tool_calls": [{"name": "bash", "arguments": {"command": command}}]}


def _definitions(tools: Record) -> list[Record]:
    """The definitions are saved only as their documentation. Without function calling, the prompt holds that."""
    if as_dict(tools.get("parse_function")).get("type") != "function_calling":
        return []
    definitions = []
    for name, description, rest in _COMMAND.findall(as_text(tools.get("command_docs"))):
        arguments = _ARGUMENT.findall(rest)
        parameters = {
            "type": "object",
            "properties": {key: {"type": kind, "description": about} for key, kind, _, about in arguments},
            "required": [key for key, _, need, _ in arguments if need == "required"],
        }
        definitions.append({"name": name, "description": description, "parameters": parameters})
    return definitions
