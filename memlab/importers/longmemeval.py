"""LongMemEval (Wu et al., 2024): each question comes with a history of its own."""

import re
from datetime import datetime

from memlab.base.errors import MemlabError
from memlab.base.formatting import clipped
from memlab.importers.pipeline.dates import parse_date
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.values import Record, as_list, as_text, dicts, is_true

# "7 days. 8 days (including the last day) is also acceptable."
_EITHER = re.compile(r"(.{1,80}?)\. +(.{1,80}?)(?: \([^()]*\))? (?:is|are) also acceptable\.?")


def is_conversation(record: Record) -> bool:
    return "haystack_sessions" in record


def read(record: Record) -> Draft:
    question, answer, name = (as_text(record.get(key)).strip() for key in ("question", "answer", "question_id"))
    unanswerable = name.endswith("_abs")
    if not question or not (answer or unanswerable):
        raise MemlabError("its `question` or its `answer` is missing. Add it.")
    draft = Draft("LongMemEval", clipped(question, 80) + (f" ({name})" if name else ""))
    evidence: list[str | None] = []
    for date, session in _in_date_order(record):
        draft.new_session(date)
        for message in dicts(session):
            side = draft.speaking_side(message.get("role"))
            place = side and draft.say(side, as_text(message.get("content")))
            if place and is_true(message.get("has_answer")):
                evidence.append(place)
    kind, either = as_text(record.get("question_type")).strip() or "recall", _EITHER.fullmatch(answer)
    draft.left_out.excuse(answer)
    asked = parse_date(record.get("question_date"))
    answers = list(either.groups()) if either else [answer]
    match = "rubric" if kind == "single-session-preference" and not unanswerable else "words"
    draft.ask(question, [] if unanswerable else answers, evidence, kind=kind, match=match, date=asked)
    draft.fields["description"] = f"The question is asked on {asked.date()}." if asked else ""
    return draft


def _in_date_order(record: Record) -> list[tuple[object, object]]:
    sessions = as_list(record["haystack_sessions"])
    dates = as_list(record.get("haystack_dates")) or [None] * len(sessions)
    if len(dates) != len(sessions):
        raise MemlabError(f"it has {len(sessions)} `haystack_sessions` and {len(dates)} `haystack_dates`. Match them.")
    moments = [parse_date(date) for date in dates]
    order = list(range(len(sessions)))
    if all(moments):
        order.sort(key=lambda at: moments[at] or datetime.min)
    return [(moments[at] or dates[at], sessions[at]) for at in order]
