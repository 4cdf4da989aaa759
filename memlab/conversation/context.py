"""What a strategy is given (exchanges) and what it gives back (a context), and the text that both become.

Every piece ends in a newline, so the tokens of a context are the sum of the tokens of its pieces.
"""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import accumulate, islice
from typing import Any, overload

from memlab.base.formatting import day
from memlab.conversation.labels import labelled
from memlab.conversation.scenario import Scenario, Speakers, ToolCall, Turn

Count = Callable[[str], int]


def line(text: str) -> str:
    return f"{text}\n" if text else ""


def call_line(name: str, args: dict[str, Any]) -> str:
    return f"Tool call: {name}({json.dumps(args, ensure_ascii=False)})\n"


def result_line(result: str, failed: bool) -> str:
    return line(labelled("Tool error" if failed else "Tool result", result))


@dataclass(frozen=True)
class Exchange:
    """One turn, with its place in the conversation. Under `steps=true`, one step of a turn or its reply."""

    position: int
    """Counted from 0 across all sessions."""
    user: str = ""
    assistant: str = ""
    tools: tuple[ToolCall, ...] = ()
    when: datetime | None = None
    session: int = 0
    opens_session: bool = False
    speakers: Speakers = Speakers()
    mid_turn: bool = False
    """It is a step, so what the assistant said came before its calls."""
    original: str = field(default="", compare=False, repr=False)
    """The provider's own messages as JSON, where an application sent them. Only `memory.requests` reads it."""

    @property
    def date_line(self) -> str:
        return f"[{day(self.when)}]\n" if self.when and self.opens_session else ""

    @property
    def user_line(self) -> str:
        return line(labelled(self.speakers.user, self.user, [self.speakers.assistant])) if self.user else ""

    @property
    def assistant_line(self) -> str:
        return line(labelled(self.speakers.assistant, self.assistant, [self.speakers.user])) if self.assistant else ""

    @property
    def rounds(self) -> list[list[ToolCall]]:
        """The tool calls, grouped by the request that made them."""
        groups: list[list[ToolCall]] = []
        for call in self.tools:
            if not (call.parallel and groups):
                groups.append([])
            groups[-1].append(call)
        return groups

    @cached_property
    def call_lines(self) -> list[str]:
        return [call_line(call.name, call.args) for call in self.tools]

    @cached_property
    def lines(self) -> list[str]:
        """Its text piece by piece: the date, each message, each call and each result."""
        results = (result_line(call.result, call.failed) for call in self.tools)
        tools = [text for pair in zip(self.call_lines, results, strict=True) for text in pair]
        rest = [self.assistant_line, *tools] if self.mid_turn else [*tools, self.assistant_line]
        return [text for text in (self.date_line, self.user_line, *rest) if text]

    @cached_property
    def body(self) -> str:
        return "".join(self.lines[bool(self.date_line) :])

    @cached_property
    def text(self) -> str:
        return self.date_line + self.body

    @cached_property
    def piece(self) -> "Note":
        """This exchange as a piece of a context's history."""
        return Note(self.text.removesuffix("\n"), (self.position,))

    def note(self) -> "Note":
        """Give this exchange as a retrieved memory, dated because it is read out of order."""
        date = f"[{day(self.when)}] " if self.when else ""
        return Note(date + self.body.removesuffix("\n"), (self.position,))

    def turn(self) -> Turn:
        return Turn.model_construct(id="", user=self.user, tools=self.tools, assistant=self.assistant)

    def saying(self, turn: Turn) -> "Exchange":
        return replace(self, user=turn.user, tools=turn.tools, assistant=turn.assistant)

    def pruned(self) -> "Exchange":
        """Give this turn without its failed tool calls and the retry messages that answered them."""
        return self._keeping(lambda call: not call.failed)

    def without_calls(self, names: Collection[str]) -> "Exchange":
        return self._keeping(lambda call: call.name not in names)

    def _keeping(self, wanted: Callable[[ToolCall], bool]) -> "Exchange":
        if all(map(wanted, self.tools)):
            return self
        kept = [filter(wanted, calls) for calls in self.rounds]
        tools = [call.model_copy(update={"parallel": n > 0}) for calls in kept for n, call in enumerate(calls)]
        return replace(self, tools=tuple(tools))


def exchanges_of(scenario: Scenario) -> list[Exchange]:
    found: list[Exchange] = []
    when = None
    for number, session in enumerate(scenario.sessions):
        when = session.date or when
        for n, turn in enumerate(session.turns):
            found.append(
                Exchange(len(found), turn.user, turn.assistant, turn.tools, when, number, n == 0, scenario.speakers)
            )
    return found


@dataclass(frozen=True)
class Note:
    """A piece of memory, and the positions of the turns that it came from (none for a heading)."""

    text: str
    turns: tuple[int, ...] | range = ()


class History(Sequence[Exchange]):
    """Exchanges in order. A slice is a view that knows its tokens, so neither costs more as the history grows."""

    def __init__(self, count: Count, as_remembered: bool = False) -> None:
        self.as_remembered = as_remembered
        """Its turns are just as the strategy was given them, so a record need not compare each."""
        self._count = count
        self._exchanges: list[Exchange] = []
        self._tokens_before = [0]
        self._view: range | None = None

    def append(self, exchange: Exchange) -> None:
        self.extend([exchange])

    def extend(self, exchanges: Iterable[Exchange]) -> None:
        if self._view is not None:
            raise TypeError("A slice of a History is read-only.")
        new = list(exchanges)
        sizes = [self._count(exchange.text) for exchange in new]
        self._exchanges += new
        self._tokens_before[-1:] = accumulate(sizes, initial=self._tokens_before[-1])

    @property
    def _range(self) -> range:
        return range(len(self._exchanges)) if self._view is None else self._view

    @property
    def tokens(self) -> int:
        shown = self._range
        return self._tokens_before[shown.stop] - self._tokens_before[shown.start] if shown else 0

    def __len__(self) -> int:
        return len(self._range)

    def __iter__(self) -> Iterator[Exchange]:
        return map(self._exchanges.__getitem__, self._range)

    @overload
    def __getitem__(self, index: int) -> Exchange: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Exchange]: ...
    def __getitem__(self, index: int | slice) -> Exchange | Sequence[Exchange]:
        chosen = self._range[index]
        if isinstance(chosen, int):
            return self._exchanges[chosen]
        if chosen.step != 1:
            return [self._exchanges[n] for n in chosen]
        view = History(self._count, self.as_remembered)
        view._exchanges, view._tokens_before, view._view = self._exchanges, self._tokens_before, chosen
        return view

    def last(self, turns: int | None, budget: int | None = None) -> Sequence[Exchange]:
        """Give the newest whole turns within both limits. If not even one fits the budget, it is shortened."""
        room = budget
        taken = 0
        for exchange in islice(reversed(self), turns):
            if room is not None:
                room -= self._count(exchange.text)
                if room < 0:
                    break
            taken += 1
        if not taken and self and turns != 0 and budget:
            short = shortened(self[-1], budget, self._count)
            return [short] if short else []
        return self[len(self) - taken :]


@dataclass(frozen=True)
class Search:
    """A tool with which the agent looks things up itself."""

    schema: str
    """The tool's definition, as the model reads it with every request."""
    call: str
    """The call that stands in for the agent's own in a replay."""
    run: Callable[[str], list[Note]]


@dataclass
class Context:
    """What goes between the instructions and the new message, in the order that it is sent."""

    stable: list[Note] = field(default_factory=list)
    history: Sequence[Exchange] = ()
    retrieved: list[Note] = field(default_factory=list)
    search: Search | None = None
    """When set, `retrieved` reaches the model as this tool's result, which takes one more request."""
    trim: Callable[[Exchange], Exchange] | None = None
    """When set, it is applied to the running turn's newest steps, which are otherwise sent whole."""

    def pieces(self) -> list[Note]:
        return [*self.stable, *(exchange.piece for exchange in self.history), *self.retrieved]

    @property
    def text(self) -> str:
        return notes_text(self.pieces())

    def tokens(self, count: Count) -> int:
        return (
            notes_tokens(self.stable, count) + history_tokens(self.history, count) + notes_tokens(self.retrieved, count)
        )


def notes_text(notes: Sequence[Note]) -> str:
    return "".join(line(note.text) for note in notes)


def notes_tokens(notes: Sequence[Note], count: Count) -> int:
    return sum(count(line(note.text)) for note in notes)


def history_tokens(history: Sequence[Exchange], count: Count) -> int:
    return history.tokens if isinstance(history, History) else sum(count(exchange.text) for exchange in history)


def shortened(exchange: Exchange, budget: int, count: Count) -> Exchange | None:
    """Make a turn fit the budget: cut tool results, then drop the calls, then cut both messages."""
    if count(exchange.text) <= budget:
        return exchange

    def results_cut(length: int) -> Exchange:
        tools = tuple(call.model_copy(update={"result": cut_middle(call.result, length)}) for call in exchange.tools)
        return replace(exchange, tools=tools)

    def messages_cut(length: int) -> Exchange:
        return replace(exchange, tools=(), user=cut(exchange.user, length), assistant=cut(exchange.assistant, length))

    for version, least in ((results_cut, 0), (messages_cut, 1)):
        length = longest_fitting(lambda n, version=version: version(n).text, budget, count)  # type: ignore[misc]
        if length >= least:
            return version(length)
    return None


def capped(exchange: Exchange, cap: int, count: Count) -> Exchange:
    """Cut the middle from each tool result that has more than `cap` tokens."""
    tools = []
    for call in exchange.tools:
        text, length = call.result, len(call.result)
        while length and (tokens := count(text)) > cap:
            length = length * cap // tokens
            text = cut_middle(call.result, length)
        tools.append(call if text is call.result else call.model_copy(update={"result": text}))
    return exchange if tuple(tools) == exchange.tools else replace(exchange, tools=tuple(tools))


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length].rstrip()}…"


def cut_middle(text: str, length: int) -> str:
    """Keep a text's end as well as its start, since that is where a result has its error."""
    start, end = text[: length // 2], text[len(text) - (length + 1) // 2 :]
    return text if len(text) <= length else f"{start.rstrip()}…{end.lstrip()}"


def longest_fitting(text_at: Callable[[int], str], budget: int, count: Count) -> int:
    """Find the greatest length whose text fits the budget, or -1."""
    fits, too_long = -1, 16 * budget + 1  # no ordinary text has 16 characters to a token
    while too_long - fits > 1:
        middle = (fits + too_long) // 2
        fits, too_long = (middle, too_long) if count(text_at(middle)) <= budget else (fits, middle)
    return fits
