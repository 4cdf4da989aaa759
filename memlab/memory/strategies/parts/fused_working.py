"""The working set: the fields, sentences and blocks of lines that bring an agent the most for their tokens."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from math import fsum

from memlab.conversation.context import Count, Note, line, notes_tokens
from memlab.conversation.labels import labelled
from memlab.conversation.steps import Situation
from memlab.memory.store.passages import GAP
from memlab.memory.store.work_log import LogEntry, Part, WorkLog, lines_in, values_in
from memlab.memory.strategies.parts.fused_focus import Focus

HEADING = "Excerpts of the work so far:"
SHARED_HEADING = 0.5
"""The share of a call's heading that is charged to the first of its parts, since others may follow."""
VALUES_IN_BLOCKS = 0.1
"""Most figures and names in a block of lines are there by the way."""
_LOOKED_AT, _LOOKED_AT_LEAST = 4, 10_000
"""The tokens of the likeliest entries that are weighed: so many times the room, and so many more."""


@dataclass
class Known:
    """What the model is sent anyway, and so gains nothing from being sent again."""

    values: set[str] = field(default_factory=set)
    lines: set[str] = field(default_factory=set)
    parts: set[Part] = field(default_factory=set)

    def with_text(self, text: str) -> "Known":
        return Known(self.values | values_in(text), self.lines | lines_in(text), set(self.parts))

    def add(self, parts: Iterable[Part]) -> None:
        for part in parts:
            self.parts.add(part)
            self.values |= part.values | part.entry.subjects
            self.lines |= part.lines


class WorkingSet:
    """Chooses within `room` tokens. What it takes is added to `known`."""

    def __init__(self, work: WorkLog, situation: Situation, known: Known, room: int, count: Count) -> None:
        self._work, self._known, self._room, self._count = work, known, room, count
        focus, left = Focus(work, situation), _LOOKED_AT * room + _LOOKED_AT_LEAST
        self._parts: list[Part] = []
        for entry in focus.entries:
            self._parts += entry.parts
            if (left := left - entry.tokens) <= 0:
                break
        self._values, self._texts = focus.value_chances(self._parts, known.values), focus.text_chances(self._parts)
        self._taken: dict[Part, None] = {}
        self._opened: set[tuple[LogEntry, str]] = set()

    def notes(self) -> list[Note]:
        """Give the best parts that fit, oldest first."""
        places = {part: place for place, part in enumerate(self._parts) if part not in self._known.parts}
        waiting = [(-self._worth(part), place) for part, place in places.items()]
        heapq.heapify(waiting)
        free = self._room - self._count(line(HEADING))
        while waiting and free > 0 and -waiting[0][0] > 0:
            part = self._parts[heapq.heappop(waiting)[1]]
            parts = self._with_heads(part)
            size = sum(each.tokens for each in parts) + self._heading_tokens(part)
            if part in self._taken or size > free or (worth := self._worth(part)) <= 0:
                continue
            if waiting and worth < -waiting[0][0]:  # some of it has come with other parts meanwhile
                heapq.heappush(waiting, (-worth, places[part]))
                continue
            free -= size
            self._take(parts)
            if part.record[0] in parts:  # the rest of its record has become cheaper
                for other in (other for other in part.record if other in places and other not in self._taken):
                    heapq.heappush(waiting, (-self._worth(other), places[other]))
        while notes_tokens(notes := self._written(), self._count) > self._room and self._taken:
            self._known.parts.discard(self._taken.popitem()[0])
        return notes

    def _with_heads(self, part: Part) -> list[Part]:
        parts = [part]
        while (head := parts[0].head) and head not in self._taken:
            parts.insert(0, head)
        return parts

    def _heading_tokens(self, part: Part) -> int:
        headings = {
            "": f"{part.entry.heading}:",
            **({part.piece.label: f"{part.piece.label}:"} if part.piece.label else {}),
        }
        return sum(self._count(text) for label, text in headings.items() if (part.entry, label) not in self._opened)

    def _worth(self, part: Part) -> float:
        parts, known = self._with_heads(part), self._known
        new = {value for each in parts for value in each.values} - known.values
        gain = self._chance(new) * (VALUES_IN_BLOCKS if len(part.lines) > 1 else 1)
        gain += SHARED_HEADING * self._chance(part.entry.subjects - known.values - new)
        unseen = sum(map(len, part.lines - known.lines)) / sum(map(len, part.lines)) if part.lines else 1
        tokens = sum(each.tokens for each in parts) + SHARED_HEADING * self._heading_tokens(part)
        return (gain + unseen * self._texts[part]) / (tokens + 1)

    def _chance(self, values: Iterable[str]) -> float:
        return fsum(self._values.get(value, 0) for value in values)

    def _take(self, parts: list[Part]) -> None:
        self._taken |= dict.fromkeys(parts)
        self._known.add(parts)
        self._opened |= {(part.entry, label) for part in parts for label in ("", part.piece.label)}

    def _written(self) -> list[Note]:
        steps = self._work.steps
        ordered = sorted(self._taken, key=lambda p: (p.entry.step, steps[p.entry.step].index(p.entry), p.number))
        notes = [
            Note(labelled(entry.heading, "".join(_joined(parts)).rstrip()), (entry.position,))
            for entry, parts in groupby(ordered, lambda part: part.entry)
        ]
        return [Note(HEADING), *notes] if notes else []


def _joined(parts: Iterable[Part]) -> Iterator[str]:
    """Blocks of lines keep their indentation, so that an edit can quote them."""
    before = None
    for part in parts:
        piece, is_block = part.piece, len(part.lines) > 1
        if not before or (piece.label, part.kind) != (before.piece.label, before.kind):
            if before and not before.piece.text.endswith("\n"):
                yield "\n"
            if piece.label:
                yield f"{piece.label}: "
            if is_block:
                yield "\n"
        elif piece.value is not None:
            yield ", " if part.record is before.record else "; "
        elif part.number != before.number + 1:
            yield f"{GAP}\n" if is_block else f"{GAP} "
        yield piece.text.lstrip() if part.kind in ("user", "reply") else piece.text
        before = part
