"""Gemini contents, from the REST API, the Python SDK (whose unused keys are null) or Google AI Studio."""

from typing import Any

from memlab.importers.pipeline import blocks
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.speakers import side_of
from memlab.importers.pipeline.values import Record, as_dict, as_list, dicts, first

FORMAT = "Gemini contents"

_PART_KEYS = ("text", "functionResponse", "function_response", "inlineData", "inline_data", "fileData", "file_data")


def is_message(message: Record) -> bool:
    if not message.get("parts") or any("type" in part for part in dicts(message["parts"])):
        return False
    # Without a role, `parts` alone could be anything, such as a bill of materials.
    return "role" in message or any(first(part, *_PART_KEYS) is not None for part in dicts(message["parts"]))


def read_message(message: Record, draft: Draft) -> None:
    side, parts = side_of(message.get("role") or "user"), as_list(message["parts"])
    opening = as_dict(parts[0]).get("text") if not as_dict(parts[0]).get("thought") else None
    if not side:
        draft.unknown_role(message["role"])
    elif side == "assistant" and opening and isinstance(opening, str):
        draft.say_chunk(opening)
        blocks.read_content(parts[1:], side, draft)
    else:
        blocks.read_content(parts, "user" if side == "tool" else side, draft)


def instruction_texts(value: Any) -> Any:
    """Give the parts of a system instruction, which is a string or a content with parts."""
    return value["parts"] if isinstance(value, dict) and "parts" in value else value


def is_conversation(record: Record) -> bool:
    return "chunkedPrompt" in record


def read(record: Record) -> Draft:
    """Read an AI Studio prompt, in which each chunk is one part with its role."""
    draft = Draft("Google AI Studio prompt")
    draft.left_out.note_fields |= {"runSettings", "pendingInputs"}
    blocks.read_content(instruction_texts(record.get("systemInstruction")), "system", draft)
    for chunk in dicts(as_dict(record["chunkedPrompt"]).get("chunks")):
        draft.at(chunk.get("createTime"))
        if side := draft.speaking_side(chunk.get("role")):
            blocks.read_content(chunk, side, draft)
    return draft
