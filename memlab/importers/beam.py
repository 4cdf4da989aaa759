"""BEAM (Tavakoli et al., 2025): a chat in batches, and a file of questions whose evidence names single messages."""

import re
from itertools import filterfalse
from pathlib import Path
from typing import Any

from memlab.importers.pipeline import left_out
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_list, as_text, dicts, first

_QUESTIONS = "probing_questions"
_ABILITIES = {"abstention", "information_extraction", "knowledge_update", "temporal_reasoning"}  # four of the ten
_WITHOUT_CHAT = left_out.Reason("Files of questions", "each must be in a folder with its chat, and with no other")
_GENERATORS_MARK = re.compile(r"->->[^\n]{0,20}\Z")
_STATES = "LLM response should state:"
_ANSWER_KEYS = ("answer", "ideal_answer", "ideal_summary", "ideal_response", "expected_compliance")


def is_entry(record: Record) -> bool:
    return ("batch_number" in record and isinstance(record.get("turns"), list)) or _holds_questions(record)


def questions_beside(chat: Path) -> Path | None:
    places = (folder / f"{_QUESTIONS}.json" for folder in (chat.parent, chat.parent / _QUESTIONS))
    return next((path for path in places if chat.is_file() and path.is_file() and path != chat), None)


def sessions(files: dict[str, list[Record]]) -> list[list[Record]]:
    """Join a file of questions to the one chat in its folder. Beside several, it could belong to any of them."""
    folders: dict[str, list[list[Record]]] = {}
    for name, entries in files.items():
        folder = name.rpartition("/")[0].removesuffix(_QUESTIONS).rstrip("/")
        folders.setdefault(folder, []).append(entries)
    found = []
    for inside in folders.values():
        chats = [entries for entries in inside if not _holds_questions(entries[0])]
        found += [inside[0] + inside[1]] if len(chats) == 1 and len(inside) == 2 else inside
    return found


def read(entries: list[Record]) -> Draft:
    draft = Draft("BEAM")
    places: dict[str, str] = {}
    for batch in filterfalse(_holds_questions, entries):
        places |= _read_batch(batch, draft)
    for questions in filter(_holds_questions, entries):
        if places:
            _ask(questions, places, draft)
        else:
            draft.left_out.put_aside(_WITHOUT_CHAT, questions)
    return draft


def _holds_questions(record: Record) -> bool:
    return not _ABILITIES.isdisjoint(record) and all(isinstance(listed, list) for listed in record.values())


def _read_batch(batch: Record, draft: Draft) -> dict[str, str]:
    """Read one session, and give the place at which each message id ended up."""
    places = {}
    said = [message for thread in as_list(batch.get("turns")) for message in dicts(thread)]
    draft.new_session(next((each["time_anchor"] for each in [*said, batch] if each.get("time_anchor")), None))
    for message in said:
        if side := draft.speaking_side(message.get("role")):
            text = as_text(message.get("content"))
            draft.left_out.excuse(text)  # with the generator's mark
            if place := draft.say(side, _GENERATORS_MARK.sub("", text.strip())):
                places[as_text(message.get("id"))] = place
    return places


def _ask(questions: Record, places: dict[str, str], draft: Draft) -> None:
    draft.left_out.excuse(questions)
    for ability, listed in questions.items():
        for question in dicts(listed):
            text, answers = as_text(question.get("question")).strip(), _answers(question)
            if not text or not (answers or ability == "abstention"):
                draft.left_out.count(left_out.QUESTIONS)
                continue
            evidence = [places.get(as_text(message_id)) for message_id in _ids(question.get("source_chat_ids"))]
            match = "words" if ability == "abstention" or _short_answer(question) else "rubric"
            draft.ask(text, [] if ability == "abstention" else answers, evidence, kind=ability, match=match)


def _answers(question: Record) -> list[str]:
    answers = [_short_answer(question), as_text(first(question, *_ANSWER_KEYS)).strip()]
    return list(dict.fromkeys(filter(None, answers)))


def _short_answer(question: Record) -> str:
    """A rubric whose one point is to state something gives the answer in short. Any other needs a judge."""
    points = [as_text(point) for point in as_list(question.get("rubric"))]
    is_stated = len(points) == 1 and points[0].startswith(_STATES)
    return points[0].removeprefix(_STATES).strip() if is_stated else ""


def _ids(value: Any) -> list[Any]:
    if isinstance(value, dict | list):
        return [found for item in (value.values() if isinstance(value, dict) else value) for found in _ids(item)]
    return as_list(value)
