"""Claude.ai's data export: each conversation lists every branch under `chat_messages`."""

from memlab.base.errors import MemlabError
from memlab.importers.pipeline import blocks, left_out
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.order import active_branch, off_branch
from memlab.importers.pipeline.values import Record, as_list, as_text, dicts, first

_PARENT = "parent_message_uuid"


def is_conversation(record: Record) -> bool:
    return "chat_messages" in record


def read(record: Record) -> Draft:
    if not isinstance(record["chat_messages"], list):
        raise MemlabError("its `chat_messages` is not a list of messages. Export it again.")
    draft = Draft("Claude.ai export", record.get("name"), record.get("created_at"))
    messages = dicts(record["chat_messages"])
    draft.left_out.count(left_out.STRAY, len(record["chat_messages"]) - len(messages))
    branch = _branch(messages, record) if any(message.get(_PARENT) for message in messages) else messages
    draft.left_out.put_aside(left_out.BRANCHES, *off_branch(messages, branch))
    draft.left_out.note_fields |= {"display_content", "message", "settings"}
    for message in branch:
        attached = as_list(message.get("attachments"))
        pastes = [text for file in dicts(attached) if (text := file.get("extracted_content"))]
        # The flat `text` mixes in reasoning and notices; only older exports have nothing else.
        content = pastes + as_list(message.get("content") or message.get("text"))
        draft.at(message.get("created_at"))
        draft.new_request()
        if side := draft.speaking_side(first(message, "sender", "role")):
            blocks.read_content(content, side, draft)
        draft.left_out.excuse(message.get("text"))
        files = max(len(attached), len(as_list(message.get("files"))))
        draft.left_out.count(left_out.MEDIA, files - len(pastes))
    return draft


def _branch(messages: list[Record], record: Record) -> list[Record]:
    nodes: Record = {}
    previous = None
    for position, message in enumerate(messages):
        key = as_text(message.get("uuid")).strip() or f"#{position}"
        # A root names a placeholder. A message that names nothing was saved before there were links.
        message.setdefault(_PARENT, previous)
        nodes[key], previous = message, key
    return active_branch(nodes, _PARENT, record.get("current_leaf_message_uuid"), lambda node: node.get("created_at"))
