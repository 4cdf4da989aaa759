"""A scenario as two tables that a person can edit, the way back, and what looks wrong in its probes."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, time
from difflib import SequenceMatcher
from itertools import count
from typing import Any

from pydantic import ValidationError

from memlab.base.errors import MemlabError, first_problem
from memlab.base.formatting import clipped, listed
from memlab.base.text import canonical
from memlab.conversation.scenario import LoggedRequest, Probe, Scenario, Session, Turn
from memlab.lab.probes import needs
from memlab.lab.probes.delivery import evidence_for, gives_answer, lacks_answer, sources_of

Row = dict[str, Any]
_LISTS = ("answers", "stale", "evidence")
_BAR = re.compile(r"(?<!\\)\|")


def turn_rows(scenario: Scenario) -> list[Row]:
    rows: list[Row] = []
    for session in scenario.sessions:
        for number, turn in enumerate(session.turns):
            tools = [call.model_dump(mode="json", exclude_defaults=True) for call in turn.tools]
            rows.append(
                {
                    "place": float(len(rows) + 1),
                    "id": turn.id,
                    "opens_session": number == 0,
                    "date": _date_cell(session.date) if number == 0 else "",
                    "user": turn.user,
                    "assistant": turn.assistant,
                    "tools": json.dumps(tools, ensure_ascii=False) if tools else "",
                }
            )
    return rows


def probe_rows(probes: Sequence[Probe]) -> list[Row]:
    """Give a row for each probe. Its hidden cell `original` keeps the probe as it was, with what no column shows."""
    return [
        {name: getattr(probe, name) for name in ("id", "question", "kind", "after", "generated")}
        | {name: _list_cell(getattr(probe, name)) for name in _LISTS}
        | {"original": probe.model_dump_json()}
        for probe in probes
    ]


def with_generated(rows: Sequence[Row], made: Sequence[Probe]) -> list[Row]:
    """Give the probes' table with `made` in place of its generated rows. If nothing was made, they stay."""
    kept = [row for row in rows if not (made and _is_generated(row))]
    free_ids = _free_ids("p", {_text(row, "id") for row in kept})
    return kept + [{**row, "id": next(free_ids)} for row in probe_rows(made)]


class AddedTurns:
    """Gives each turn that is added to the table an id, which stays with it and is never used again.

    The table does not say which of its new rows is which, so they are known by what they say.
    """

    def __init__(self, original: Scenario) -> None:
        self._free = _free_ids("t", {turn.id for turn in original.turns})
        self._said: list[tuple[str, ...]] = []
        self._ids: list[str] = []

    def named(self, rows: Sequence[Row]) -> list[Row]:
        added = [n for n, row in enumerate(rows) if not _text(row, "id") and any(_said(row))]
        said, known = [_said(rows[n]) for n in added], dict[int, str]()
        for _, start, stop, now, end in SequenceMatcher(None, self._said, said, autojunk=False).get_opcodes():
            if stop - start == end - now:  # unchanged, or edited in place
                known |= dict(zip(range(now, end), self._ids[start:stop], strict=True))
        self._said, self._ids = said, [known.get(n) or next(self._free) for n in range(len(said))]
        ids = dict(zip(added, self._ids, strict=True))
        return [{**row, "id": ids[n]} if n in ids else row for n, row in enumerate(rows)]


def from_rows(original: Scenario, turns: Sequence[Row], probes: Sequence[Row], details: Mapping[str, Any]) -> Scenario:
    """Give `original` as edited. An empty cell may be None, and an empty row is passed over."""
    before = {turn.id: turn for turn in original.turns}
    fields = {**dict(original), **details, "sessions": _sessions(turns, before), "probes": _probes(probes)}
    try:
        return Scenario.model_validate(fields)
    except ValidationError as error:
        raise MemlabError(f"{first_problem(error)}.") from None


def warnings(scenario: Scenario) -> list[str]:
    """Name the probes that will run, but may not measure what their writer meant."""
    positions = {turn.id: position for position, turn in enumerate(scenario.turns)}
    return [f"{probe.id}: {doubt}" for probe in scenario.probes for doubt in _doubts(probe, scenario, positions)]


def _doubts(probe: Probe, scenario: Scenario, positions: dict[str, int]) -> Iterator[str]:
    answers = " or ".join(f"“{clipped(answer, 60)}”" for answer in probe.answers)
    evidence = evidence_for(probe, scenario.turns, positions)
    if empty := [ref for ref in probe.evidence if ref not in {item.reference for item in evidence}]:
        yield f"the evidence {listed(empty)} is empty. Name a part of the turn that has text."
    if not probe.answers:
        if probe.evidence:
            yield "it has evidence but no answer, so “I don't know” counts as right. Add the answer."
        return
    if lacks_answer(evidence, probe):
        where = listed(item.reference for item in evidence)
        yield f"the answer {answers} is not in its evidence ({where}). Correct one of them, unless it must be inferred."
    if not (probe.evidence or probe.need or sources_of(probe, scenario, positions)):
        yield f"it names no evidence and no turn says {answers}, so no memory can deliver it. Name the evidence."
    if gives_answer(probe.question, probe) and not probe.need:
        yield "the question holds its own answer, so repeating the question counts as right. Reword it."
    if set(map(canonical, probe.stale)) & set(map(canonical, probe.answers)) - {""}:
        yield "a value is both an answer and stale. Keep it in one column."


def _sessions(rows: Sequence[Row], before: Mapping[str, Turn]) -> list[Session]:
    # A new turn must not inherit a deleted one's id, and with it its probes.
    free_ids = _free_ids("t", set(before) | {_text(row, "id") for row in rows})
    # An imported turn may be empty on both sides; only a new row that says nothing is no turn.
    filled = [row for row in rows if _text(row, "id") or any(_said(row))]
    placed = [({**row, "id": _text(row, "id") or next(free_ids)}, row.get("place")) for row in filled]
    groups: list[tuple[str, list[Turn]]] = []
    for row, _ in sorted(placed, key=lambda pair: float("inf") if pair[1] is None else pair[1]):
        if not groups or row.get("opens_session"):
            groups.append((_text(row, "date"), []))
        elif _text(row, "date"):
            raise MemlabError(
                f"Turn {row['id']} has a date but starts no session. Tick New session, or clear the date."
            )
        groups[-1][1].append(_with_requests(_turn(row), before.get(row["id"])))
    if not groups:
        raise MemlabError("A scenario needs a turn. Add a row, with what the user said.")
    return [_checked(Session, f"Turn {turns[0].id}", date=date, turns=turns) for date, turns in groups]


def _turn(row: Row) -> Turn:
    name = f"Turn {row['id']}"
    try:
        tools = json.loads(_text(row, "tools") or "[]")
    except (ValueError, RecursionError):
        raise MemlabError(
            f'{name}: its tool calls are not JSON. Write [{{"name": "search", "args": {{}}, "result": "…"}}], '
            "or clear the cell."
        ) from None
    return _checked(Turn, name, id=row["id"], user=row.get("user"), assistant=row.get("assistant"), tools=tools)


def _with_requests(turn: Turn, before: Turn | None) -> Turn:
    """Give an edited turn its logged requests back, which the table does not show, unless its steps have changed."""
    if before is None or _step_count(turn) != _step_count(before):
        return turn
    requests = [
        each if each.said in turn.assistant else each.model_copy(update={"said": ""}) for each in before.requests
    ]
    if requests and len(requests) == _step_count(turn) and turn.assistant != before.assistant:
        reply = turn.assistant
        for each in requests:
            reply = reply.replace(each.said, "", 1)
        requests += [LoggedRequest()] if reply.strip() else []
    return turn.model_copy(update={"requests": tuple(requests)})


def _step_count(turn: Turn) -> int:
    return sum(position == 0 or not call.parallel for position, call in enumerate(turn.tools))


def _probes(rows: Sequence[Row]) -> list[Probe]:
    free_ids = _free_ids("p", {_text(row, "id") for row in rows})
    filled = [row for row in rows if any(_text(row, name) for name in ("question", *_LISTS))]
    return [_probe(row, _text(row, "id") or next(free_ids)) for row in filled]


def _probe(row: Row, probe_id: str) -> Probe:
    """Read a row. A need or a generated probe that was reworded becomes a plain question of the user's own."""
    if not _text(row, "question"):
        raise MemlabError(f"Probe {probe_id} has no question. Write one, or delete its row.")
    original, reworded = _original(row), _reworded(row)
    fields = original | {name: _list_of(row, name) for name in _LISTS}
    fields |= {"id": probe_id, "question": row["question"], "after": _text(row, "after")}
    fields |= {"kind": _text(row, "kind"), "generated": _is_generated(row)}
    if reworded and fields.pop("need", None) and fields["kind"] == needs.KIND:
        fields["kind"] = ""
    if "answers" in reworded and row.get("generated"):  # it may have had a rubric
        fields["match"] = "words"
    fields["kind"] = fields["kind"] or Probe.model_fields["kind"].default
    return _checked(Probe, f"Probe {probe_id}", **fields)


def _original(row: Row) -> dict[str, Any]:
    return dict(json.loads(_text(row, "original") or "{}"))


def _reworded(row: Row) -> list[str]:
    """Name those of its question and answers that the user has changed."""
    now = {"question": _text(row, "question"), "answers": _list_of(row, "answers")}
    return [name for name, value in now.items() if value != _original(row).get(name)]


def _is_generated(row: Row) -> bool:
    return bool(row.get("generated")) and not _reworded(row)


def _said(row: Row) -> tuple[str, ...]:
    return tuple(_text(row, name) for name in ("user", "assistant", "tools"))


def _free_ids(prefix: str, taken: set[str]) -> Iterator[str]:
    return (f"{prefix}{number}" for number in count(1) if f"{prefix}{number}" not in taken)


def _checked(model: Any, name: str, **fields: Any) -> Any:
    try:
        return model(**fields)
    except ValidationError as error:
        raise MemlabError(f"{name}, {first_problem(error)}.") from None


def _text(row: Row, name: str) -> str:
    return str(row.get(name) or "").strip()


def _date_cell(moment: datetime | None) -> str:
    if moment is None:
        return ""
    return moment.date().isoformat() if moment.time() == time() else moment.isoformat(" ").removesuffix(":00")


def _list_cell(values: Sequence[str]) -> str:
    """Bars divide the values, because answers hold commas."""
    return " | ".join(value.replace("|", r"\|") for value in values)


def _list_of(row: Row, name: str) -> list[str]:
    return [value.strip().replace(r"\|", "|") for value in _BAR.split(_text(row, name)) if value.strip()]
