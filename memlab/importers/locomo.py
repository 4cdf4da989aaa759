"""LoCoMo (Maharana et al., 2024): two people's sessions, and questions whose evidence names single messages."""

import re

from memlab.base.errors import MemlabError
from memlab.importers.pipeline import left_out
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_dict, as_list, as_text, dicts, first, keyword

_KINDS = {"1": "multi-hop", "2": "temporal", "3": "open-domain", "4": "single-hop", "5": "adversarial"}
_MESSAGE_ID = re.compile(r"D:?\s?0*(\d+)\s?:\s?0*(\d+)", re.IGNORECASE)

_PHOTOS = left_out.Reason("Photos", "their captions stand in the text")
_ANNOTATIONS = left_out.Reason("Sets of observations and summaries", "they are annotations, which no strategy may see")


def is_conversation(record: Record) -> bool:
    return "speaker_a" in _conversation(record) or ("qa" in record and "conversation" in record)


def read(record: Record) -> Draft:
    conversation = _conversation(record)
    names = [as_text(conversation.get(key)).strip() for key in ("speaker_a", "speaker_b")]
    if not all(names):
        raise MemlabError("`speaker_a` or `speaker_b` is missing from its `conversation`. Add both names.")
    sample = as_text(record.get("sample_id")).strip()
    draft = Draft("LoCoMo", " and ".join(names) + (f" ({sample})" if sample else ""))
    places = _read_sessions(conversation, {keyword(names[0]): "user", keyword(names[1]): "assistant"}, draft)
    draft.fields["speakers"] = {"user": names[0], "assistant": names[1]}
    for question in dicts(record.get("qa")):
        _ask(question, places, draft)
    draft.left_out.put_aside(_ANNOTATIONS, *map(record.get, ("observation", "session_summary", "event_summary")))
    draft.left_out.note_fields |= {"adversarial_answer", "query"}
    return draft


def _conversation(record: Record) -> Record:
    return as_dict(record.get("conversation")) or record


def _read_sessions(conversation: Record, sides: dict[str, str], draft: Draft) -> dict[tuple[str, ...], str]:
    """Read the messages, and give the place at which each id ended up."""
    places: dict[tuple[str, ...], str] = {}
    keys = [key for key in conversation if re.fullmatch(r"session_[0-9]{1,9}", str(key))]
    for key in sorted(keys, key=lambda key: int(key.removeprefix("session_"))):
        draft.new_session(conversation.get(f"{key}_date_time"))
        for message in dicts(conversation[key]):
            side = sides.get(keyword(message.get("speaker")))
            if not side:
                draft.unknown_role(message.get("speaker"))
                continue
            text = as_text(first(message, "text", "clean_text")).strip()
            if caption := as_text(message.get("blip_caption")).strip():
                text += f" [shares a photo: {caption}]"
                draft.left_out.count(_PHOTOS)
            place, message_id = draft.say(side, text), _MESSAGE_ID.search(as_text(message.get("dia_id")))
            if place and message_id:
                places[message_id.groups()] = place
    return places


def _ask(question: Record, places: dict[tuple[str, ...], str], draft: Draft) -> None:
    category = keyword(as_text(question.get("category"))).removesuffix(".0")
    kind = _KINDS.get(category, category or "recall")
    text, answer = as_text(question.get("question")).strip(), as_text(question.get("answer")).strip()
    if not text or not (answer or kind == "adversarial"):
        draft.left_out.put_aside(left_out.QUESTIONS, question)
        return
    evidence: list[str | None] = []
    for reference in as_list(question.get("evidence")):
        evidence += [places.get(message_id) for message_id in _MESSAGE_ID.findall(as_text(reference))] or [None]
    # As its authors score them: what follows ";" in an open-domain answer is the reason, and a multi-hop one is a list.
    draft.left_out.excuse(answer)
    answer = (answer.partition(";")[0].strip() or answer) if kind == "open-domain" else answer
    match = "list" if kind == "multi-hop" and "," in answer else "words"
    draft.ask(text, [] if kind == "adversarial" else [answer], evidence, kind=kind, match=match)
