"""ChatGPT's data export: each conversation is a tree of nodes under `mapping`."""

import re
from typing import Any

from memlab.base.errors import MemlabError
from memlab.importers.pipeline import left_out
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.order import active_branch, off_branch
from memlab.importers.pipeline.speakers import side_of
from memlab.importers.pipeline.values import (
    Record,
    as_dict,
    as_list,
    as_text,
    dicts,
    first,
    is_true,
    keyword,
    parsed,
    text_of,
)

_HIDDEN = left_out.Reason("Hidden messages", "they were not shown in the chat")
_CITATIONS = left_out.Reason("Citation marks", "they are not part of the text")
_CITATION = re.compile("\ue200([^\ue200\ue201]*)\ue201|【\\d+(?::\\d+)?†[^【】]*】")
_CITED_TEXT_MARKS = re.compile("[\ue203\ue204\ue206]")


def is_conversation(record: Record) -> bool:
    if "current_node" in record:
        return True
    nodes = as_dict(record.get("mapping")).values()
    return "mapping" in record and ("create_time" in record or any("message" in as_dict(node) for node in nodes))


def read(record: Record) -> Draft:
    mapping = record.get("mapping")
    if not isinstance(mapping, dict):
        raise MemlabError("its `mapping`, which holds the messages, is missing or is not an object. Export it again.")
    draft = Draft("ChatGPT export", record.get("title"), record.get("create_time"))
    branch = active_branch(
        mapping, "parent", record.get("current_node"), lambda node: _message(node).get("create_time")
    )
    messages = [message for node in branch if (message := _message(node))]
    draft.left_out.put_aside(left_out.BRANCHES, *map(_message, off_branch(mapping.values(), branch)))
    for message in messages:
        _read_message(message, draft)
    return draft


def _message(node: Any) -> Record:
    return as_dict(as_dict(node).get("message"))


def _read_message(message: Record, draft: Draft) -> None:
    role = as_dict(message.get("author")).get("role") or message.get("role")
    content, metadata = message.get("content"), as_dict(message.get("metadata"))
    content = content if isinstance(content, dict) else {"parts": content}
    side, kind = side_of(role), keyword(content.get("content_type"))
    draft.at(message.get("create_time"))
    if kind == "user_editable_context":
        draft.say("system", as_text(content.get("user_profile")))
        draft.say("system", as_text(content.get("user_instructions")))
    elif kind in ("thoughts", "reasoning_recap"):
        draft.left_out.put_aside(left_out.REASONING, content)
    elif not side:
        draft.unknown_role(role)
    elif side == "tool":
        status = keyword(as_dict(metadata.get("aggregate_result")).get("status"))
        draft.further_result(_text(content, draft), failed=kind == "system_error" or status.startswith("failed"))
        widget = as_dict(parsed(as_dict(metadata.get("chatgpt_sdk")).get("widget_state")))
        draft.say("assistant", _text(as_dict(as_dict(widget.get("report_message")).get("content")), draft))
    elif side == "assistant" and keyword(message.get("recipient")) not in ("", "all"):
        draft.new_request()
        draft.call(message["recipient"], _text(content, draft))
    elif side == "assistant" and keyword(message.get("channel")) == "analysis":
        draft.left_out.put_aside(left_out.REASONING, content)
    elif kind == "model_editable_context" or (
        side != "system" and is_true(metadata.get("is_visually_hidden_from_conversation"))
    ):
        draft.left_out.put_aside(_HIDDEN, content)
    else:
        draft.say(side, _text(content, draft))
        files = [file for file in dicts(metadata.get("attachments")) if "image" not in as_text(file.get("mime_type"))]
        draft.left_out.count(left_out.MEDIA, len(files))  # images are among the parts too


def _text(content: Record, draft: Draft) -> str:
    texts = []
    for part in as_list(first(content, "parts", "text", "result")):
        if isinstance(part, dict) and "text" not in part:
            draft.left_out.put_aside(left_out.MEDIA, part)
        else:
            texts.append(_without_marks(text_of(part), draft).strip())
    return "\n\n".join(filter(None, texts))


def _without_marks(text: str, draft: Draft) -> str:
    if not any(map(text.__contains__, "\ue200\ue203\ue204\ue206【")):  # far quicker than the patterns
        return text
    plain, citations = _CITATION.subn(_shown, text)
    if citations:
        draft.left_out.count(_CITATIONS, citations)
        draft.left_out.excuse(text)
    return _CITED_TEXT_MARKS.sub("", plain)


def _shown(span: re.Match[str]) -> str:
    """A citation shows nothing; a span that marks an entity stands for its name, a word of the sentence."""
    kind, _, payload = (span[1] or "").partition("\ue202")
    entity = as_list(parsed(payload)) if kind == "entity" else []
    return as_text(entity[1]) if len(entity) > 1 else ""
