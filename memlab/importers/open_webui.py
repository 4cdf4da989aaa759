"""Open WebUI's chat export: a tree under `history`, with or without the `chat` wrapper."""

import html
import re

from memlab.importers.pipeline import left_out, messages
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.order import active_branch, off_branch
from memlab.importers.pipeline.speakers import side_of
from memlab.importers.pipeline.values import Record, as_dict, as_list, as_text, dicts, first, parsed

_DETAILS = re.compile(r'<details((?:\s+[\w-]+="[^"]*")+)\s*>')
_ATTRIBUTE = re.compile(r'\s([\w-]+)="([^"]*)"')
_DETAILS_END = "</details>"


def is_conversation(record: Record) -> bool:
    history = as_dict(_chat(record).get("history"))
    return "currentId" in history or isinstance(history.get("messages"), dict)


def read(record: Record) -> Draft:
    chat = _chat(record)
    history = chat["history"]
    draft = Draft(
        "Open WebUI export", record.get("title") or chat.get("title"), record.get("created_at") or chat.get("timestamp")
    )
    draft.say("system", as_text(as_dict(chat.get("params")).get("system") or chat.get("system")))
    nodes = as_dict(history.get("messages"))
    branch = active_branch(nodes, "parentId", history.get("currentId"), lambda node: node.get("timestamp"))
    draft.left_out.put_aside(left_out.BRANCHES, *off_branch(nodes.values(), branch))
    draft.left_out.note_fields |= {"sources", "files", "statusHistory", "followUps", "error", "lastSentence"}
    for message in branch or dicts(chat.get("messages")):
        draft.at(message.get("timestamp"))
        draft.left_out.count(left_out.MEDIA, len(as_list(message.get("files"))))
        is_reply = side_of(message.get("role")) == "assistant"
        if is_reply and dicts(message.get("output")):
            _read_output(dicts(message["output"]), as_text(message.get("content")), draft)
        elif is_reply and isinstance(message.get("content"), str):
            _read_reply(message["content"], draft)
        else:
            messages.read_into(draft, [{"role": message.get("role"), "content": message.get("content")}])
        draft.bill(message)
        if "<details" in as_text(message.get("content")):  # its calls and reasoning are read out of the HTML
            draft.left_out.excuse(message["content"])
    return draft


def _chat(record: Record) -> Record:
    return as_dict(record.get("chat")) or record


def _read_output(items: list[Record], content: str, draft: Draft) -> None:
    for item in items:
        if as_text(item.get("type")).endswith(":code_interpreter"):
            draft.call("code_interpreter", {"code": as_text(item.get("code"))})
            draft.further_result(as_text(item.get("output")))
        else:
            messages.read_into(draft, [{"role": "assistant"} | item if item.get("type") == "message" else item])
    if "<details" not in content and not any(item.get("type") == "message" for item in items):
        draft.say("assistant", content)


def _read_reply(text: str, draft: Draft) -> None:
    """Before version 0.10, reasoning and tool calls were HTML inside the reply."""
    said_to = position = 0
    while opening := _DETAILS.search(text, position):
        position = opening.end()
        attributes = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(opening[1])}
        if attributes.get("type") not in ("reasoning", "tool_calls", "code_interpreter"):
            continue
        draft.say("assistant", text[said_to : opening.start()])
        end = text.find(_DETAILS_END, position)
        end = len(text) if end < 0 else end  # the reply was stopped half-way
        _read_details(attributes, text[position:end].rpartition("</summary>")[2].strip(), draft)
        said_to = position = end + len(_DETAILS_END)
    draft.say("assistant", text[said_to:])


def _read_details(attributes: Record, body: str, draft: Draft) -> None:
    if attributes["type"] == "reasoning":
        draft.left_out.count(left_out.REASONING)
        return
    if attributes["type"] == "code_interpreter":
        draft.call("code_interpreter", {"code": body})
    elif "name" in attributes:
        draft.call(attributes["name"], parsed(attributes.get("arguments")))
    else:  # the oldest form lists a request's calls and results in two attributes
        calls = {"role": "assistant", "tool_calls": parsed(attributes.get("content"))}
        results = [result | {"role": "tool"} for result in dicts(parsed(attributes.get("results")))]
        messages.read_into(draft, [calls, *results])
        return
    if result := first(attributes, "result", "output") or (html.unescape(body) if "name" in attributes else None):
        draft.further_result(as_text(parsed(result)))
