"""What a log shows that its agent had to remember: values that it used, and that only stood further back."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from statistics import median
from typing import Any

from memlab.base.files import digest
from memlab.base.formatting import clipped, counted
from memlab.base.text import STOP_WORDS
from memlab.conversation.context import Exchange, Note, exchanges_of, line, result_line
from memlab.conversation.scenario import Need, Part, Probe, Scenario, ToolCall
from memlab.conversation.steps import requests_in, steps_of
from memlab.lab.probes.values import holds_line, holds_value, is_distinctive, places, tokens, words_beside
from memlab.models.messages import schema_line

_SHORTEST_LINE, _QUOTED_SHARE = 20, 0.8
_LONGEST_NAME_ARGUMENT = 40
_MOST_CAPITALS = 0.25  # above this share of words, as in German, a capital does not mark a name
_MID_SENTENCE = re.compile(r"[\w,] $")
_LINE_NUMBER = re.compile(r"^ +\d+(?=[→\t|])|^\d+(?=→)", re.MULTILINE)
"""The margin of a listing holds every number up to its length, so one that the agent uses was not remembered."""
_LOGS_KEPT = 64
KIND = "needed"
MOST_NEEDS = 300
"""A longer log gives a seeded sample, which keeps its share within about six points."""
_CALLS_FOR_EACH_IN_PROSE, _PROSE_ALWAYS_ALLOWED = 3, 6
_TIMES_THE_MEDIAN = 2


@dataclass(frozen=True, eq=False)
class Piece:
    """A message, a call or a result, as the model read it."""

    text: str
    turn: int
    part: Part
    by_agent: bool
    call: ToolCall | None = None
    """The call that it is, or is the result of."""


@dataclass(frozen=True, eq=False)
class Use:
    """A need: a value that a request used, though neither its message nor its newest step held it."""

    turn: int
    step: int
    """The request within the turn, from 1."""
    request: int
    """The request within the log, from 1."""
    call: int | None
    """Which of the request's calls took the value, or None if the agent only said it."""
    tool: str
    value: str
    meaning: frozenset[str]
    """The stems of the words that stood near the value. Quoted lines have none."""
    last_seen: Piece
    fetched_in: Piece | None
    """The newest result that held it, unless the value came from the user, who cannot be fetched again."""


def uses_in(scenario: Scenario) -> Sequence[Use]:
    """Give every need, in the log's order. Every strategy's run asks for them, so those of recent logs are kept."""
    return _uses_in(_Keyed(digest(scenario.model_dump_json(exclude={"probes"})), scenario))


@dataclass(frozen=True)
class _Keyed:
    key: str
    scenario: Scenario = field(compare=False)


@lru_cache(maxsize=_LOGS_KEPT)
def _uses_in(keyed: _Keyed) -> Sequence[Use]:
    scenario = keyed.scenario
    log, found, requests_before = _Log(scenario), [], 0
    for turn, exchange in zip(scenario.turns, exchanges_of(scenario), strict=True):
        steps = steps_of(exchange, turn.requests)
        log.add(Piece(exchange.user_line, exchange.position, "user", by_agent=False))
        newest = ""
        for number, step in enumerate(steps, 1):
            for call, needs in log.needs_of(step, at_hand=exchange.date_line + exchange.user + newest):
                tool = "" if call is None else step.tools[call].name
                use = partial(Use, exchange.position, number, requests_before + number, call, tool)
                found += [use(need.text, log.meaning_of(need), need.stood_in[-1], need.fetched_in) for need in needs]
            log.add_step(step)
            newest = step.text
        requests_before += requests_in(steps, turn.requests)
    return tuple(found)


@dataclass(frozen=True)
class _Value:
    text: str
    stood_in: Sequence[Piece]
    quoted: bool = False

    @property
    def fetched_in(self) -> Piece | None:
        """The newest result that held it. Lines that the agent wrote into a file, it can read from there."""
        results = [piece for piece in self.stood_in if piece.call and (self.quoted or not piece.by_agent)]
        return results[-1] if results and self.stood_in[0].part != "user" else None


class _Log:
    """What has been said so far, and where each value stood."""

    def __init__(self, scenario: Scenario) -> None:
        definitions = "".join(schema_line(**dict(tool)) for tool in scenario.tool_definitions)
        self._always_sent = line(scenario.instructions) + definitions + " ".join(dict(scenario.speakers).values())
        self._names = _names(scenario)
        self._pieces: list[Piece] = []
        self._stood_in: defaultdict[str, list[Piece]] = defaultdict(list)
        self._beside: dict[tuple[str, Piece], set[str]] = {}

    def add(self, piece: Piece) -> None:
        for value in {found[0] for found in tokens(_LINE_NUMBER.sub("", piece.text))}:
            if value in self._names or is_distinctive(value):
                self._stood_in[value].append(piece)
        self._pieces.append(piece)

    def add_step(self, step: Exchange) -> None:
        """Add a step's words, and then each of its calls with its result."""
        if step.assistant:
            self.add(Piece(step.assistant_line, step.position, "assistant", by_agent=True))
        for call, call_text in zip(step.tools, step.call_lines, strict=True):
            self.add(Piece(call_text, step.position, "tools", True, call))
            self.add(Piece(result_line(call.result, call.failed), step.position, "tools", False, call))

    def needs_of(self, step: Exchange, at_hand: str) -> Iterator[tuple[int | None, list[_Value]]]:
        """Give the needs of each of the step's calls, then those of its words. `at_hand` was sent in any case."""
        sent_anyway = f"{at_hand}\n{self._always_sent}"
        for number, call in enumerate(step.tools):
            yield number, self._needed(self._in_call(call, sent_anyway), sent_anyway)
        # What the model was the first to say, it could say again.
        said = [value for value in self._values(step.assistant, False) if not value.stood_in[0].by_agent]
        yield None, self._needed(said, sent_anyway)

    def meaning_of(self, value: _Value) -> frozenset[str]:
        return frozenset() if value.quoted else frozenset().union(*self._meanings(value))

    def _in_call(self, call: ToolCall, sent_anyway: str) -> list[_Value]:
        arguments, claimed = list(_leaves(call.args)), set[str]()
        quotations = [value for text in arguments if (value := self._quotation(text, sent_anyway, claimed))]
        found = []
        for text in arguments:
            is_code = "\n" in text or (bool(quotations) and " " in text)  # the words of new code are no needs
            values = self._values(text, may_be_a_name=len(text) <= _LONGEST_NAME_ARGUMENT)
            found += [value for value in values if "/" in value.text or not is_code]
        return found + quotations

    def _values(self, text: str, may_be_a_name: bool) -> Iterator[_Value]:
        """Give the known values in a text. A capital at a sentence's start marks no name, unless the text is one."""
        for found in tokens(text):
            if (value := found[0]) in self._stood_in:
                mid_sentence = _MID_SENTENCE.search(text[max(found.start() - 2, 0) : found.start()])
                if value not in self._names or mid_sentence or may_be_a_name:
                    yield _Value(value, self._stood_in[value])

    def _quotation(self, argument: str, sent_anyway: str, claimed: set[str]) -> _Value | None:
        """Find an argument that is mostly lines which stood in one earlier place, as the old text of an edit is."""
        lines = [*dict.fromkeys(text.strip() for text in argument.split("\n") if len(text.strip()) >= _SHORTEST_LINE)]
        if not lines or (len(lines) == 1 and " " not in lines[0]):
            return None
        for piece in reversed(self._pieces):
            if stood := _quoted_from(piece, lines, is_one_line="\n" not in argument):
                needed = [text for text in stood if text not in claimed and not holds_line(text, sent_anyway)]
                claimed.update(stood)
                return _Value("\n".join(needed), [piece], quoted=True)
        return None

    def _needed(self, values: list[_Value], sent_anyway: str) -> list[_Value]:
        """Keep those that were not sent anyway. One that never stood beside a word has no meaning to look for."""

        def is_need(value: _Value) -> bool:
            return next(places(value.text, sent_anyway), None) is None and any(self._meanings(value))

        distinct = {value.text: value for value in values if value.text}
        return [value for value in distinct.values() if value.quoted or is_need(value)]

    def _meanings(self, value: _Value) -> Iterator[set[str]]:
        """Give the words beside the value, for each piece that it stood in."""
        for piece in value.stood_in:
            if (key := (value.text, piece)) not in self._beside:
                starts = places(value.text, piece.text)
                near = (words_beside(piece.text, start, len(value.text), self._names, True) for start in starts)
                self._beside[key] = set().union(*near)
            yield self._beside[key]


def _quoted_from(piece: Piece, lines: list[str], is_one_line: bool) -> list[str]:
    """Give those of the lines that the piece holds, if that is most of them."""
    if piece.by_agent and is_one_line:  # one line that only the agent wrote is a command that it repeats
        return []
    if not (holds_line(lines[0], piece.text) or holds_line(lines[-1], piece.text)):
        return []
    stood = [text for text in lines if holds_line(text, piece.text)]
    return stood if len(stood) >= _QUOTED_SHARE * len(lines) else []


def _names(scenario: Scenario) -> frozenset[str]:
    """Give the words that this log only ever writes with a capital."""
    said = [found[0] for turn in scenario.turns for text in (turn.user, turn.assistant) for found in tokens(text)]
    if sum(word.istitle() for word in said) > _MOST_CAPITALS * len(said) > 100:
        return frozenset()
    results = (call.result for turn in scenario.turns for call in turn.tools)
    seen = {*said, *(found[0] for text in results for found in tokens(text))}
    common = STOP_WORDS | {"user", "assistant", "tool"} | seen
    return frozenset(w for w in seen if len(w) >= 3 and w.isalpha() and w[0].isupper() and w.lower() not in common)


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _leaves(child)
    elif not isinstance(value, bool | None):
        yield str(value)


def mine(scenario: Scenario, seed: int = 0, most: int = MOST_NEEDS) -> tuple[list[Probe], int]:
    """Give a sample of the needs as probes, in the log's order, and how many there were before sampling."""
    return mine_each([scenario], seed, most)[0]


def mine_each(scenarios: Sequence[Scenario], seed: int = 0, most: int = MOST_NEEDS) -> list[tuple[list[Probe], int]]:
    """Sample the needs of several conversations together, so that neither prose nor one of them drowns the rest.

    One reply may list fifty values, so those in prose are at most a quarter of all, unless they are very few. No
    conversation then gives more than twice as many as the median one.
    """
    chance = random.Random(seed)
    found = [_worth_showing(scenario) for scenario in scenarios]
    in_calls = [[use for use in uses if use.call is not None] for uses in found]
    in_prose = [[use for use in uses if use.call is None] for uses in found]
    room = max(sum(map(len, in_calls)) // _CALLS_FOR_EACH_IN_PROSE, _PROSE_ALWAYS_ALLOWED)
    kept = [calls + prose for calls, prose in zip(in_calls, _dealt_evenly(in_prose, room, chance), strict=True)]
    most = min(most, int(_TIMES_THE_MEDIAN * median([len(uses) for uses in kept if uses] or [0])))
    samples = []
    for scenario, uses, every in zip(scenarios, kept, found, strict=True):
        chosen = set(chance.sample(uses, min(most, len(uses))))
        in_order = [use for use in every if use in chosen]
        samples.append(([_probe(f"n{n}", use, scenario) for n, use in enumerate(in_order, 1)], len(every)))
    return samples


def is_delivered(probe: Probe, pieces: Sequence[Note]) -> bool:
    assert probe.need
    return holds_value(pieces, probe.answers[0], frozenset(probe.need.beside.split()))


def _worth_showing(scenario: Scenario) -> list[Use]:
    """Give each request's needs, each value once. A chat without tools has none, since it has follow-ups instead."""
    first: dict[tuple[int, str], Use] = {}
    for use in uses_in(scenario) if any(turn.tools for turn in scenario.turns) else ():
        first.setdefault((use.request, use.value), use)
    return list(first.values())


def _dealt_evenly(piles: list[list[Use]], room: int, chance: random.Random) -> list[list[Use]]:
    """Take `room` needs in all, at random, and one from each pile before a second from any."""
    draws = [
        (round_, chance.random(), number, use)
        for number, pile in enumerate(piles)
        for round_, use in enumerate(chance.sample(pile, len(pile)))
    ]
    taken: list[list[Use]] = [[] for _ in piles]
    for _, _, number, use in sorted(draws, key=lambda draw: draw[:2])[:room]:
        taken[number].append(use)
    return taken


def _probe(probe_id: str, use: Use, scenario: Scenario) -> Probe:
    if not use.meaning:
        lines = counted(len(use.value.split("\n")), "line")
        did = f"quoted {lines} to {use.tool}, from “{clipped(use.value, 40)}”"
    elif use.tool:
        did = f"passed {use.value} to {use.tool}"
    else:
        did = f"said {use.value}"
    turns = scenario.turns
    return Probe(
        id=probe_id,
        question=f"At request {use.request:,} the agent {did}.",
        answers=(use.value,),
        evidence=(f"{turns[use.last_seen.turn].id}.{use.last_seen.part}",),
        kind=KIND,
        need=Need(turn=turns[use.turn].id, step=use.step, beside=" ".join(sorted(use.meaning))),
    )
