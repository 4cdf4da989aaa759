"""What happened in past sessions: every tool call raw in `tool_log.jsonl`, and what was said in `sessions.jsonl`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from memlab import formats
from memlab.context import Exchange, exchanges_of
from memlab.errors import MemlabError
from memlab.files import cannot_save, decode, encoding_of, locked, write_atomic
from memlab.learning.versioned import parse_versioned
from memlab.scenario import Scenario, ToolCall

TOOL_LOG = "tool_log.jsonl"


@dataclass(frozen=True)
class PastSession:
    title: str
    exchanges: list[Exchange]


class _Row(BaseModel):
    memlab: int = formats.MENTAL_MODEL.version
    session: str
    turn: int


class _Called(_Row):
    tool: str
    arguments: dict[str, Any] = {}
    result: str | None = None
    error: str | None = None

    def call(self) -> ToolCall:
        failed = self.error is not None
        return ToolCall(name=self.tool, args=self.arguments, result=self.error or self.result or "", failed=failed)


class _Said(_Row):
    user: str
    assistant: str


R = TypeVar("R", bound=_Row)


class SessionLog:
    def __init__(self, folder: Path) -> None:
        self.tool_log = folder / TOOL_LOG
        self._said = folder / "sessions.jsonl"

    def add(self, session: str, exchange: Exchange) -> None:
        self.add_calls(session, exchange)
        said = _Said(session=session, turn=exchange.position, user=exchange.user, assistant=exchange.assistant)
        _append(self._said, [said])

    def add_calls(self, session: str, exchange: Exchange) -> None:
        rows = []
        for call in exchange.tools:
            row = _Called(session=session, turn=exchange.position, tool=call.name, arguments=call.args)
            rows.append(row.model_copy(update={"error" if call.failed else "result": call.result}))
        if rows:
            _append(self.tool_log, rows)

    def sessions(self) -> list[PastSession]:
        """Oldest first."""
        return _joined(_rows(self._said, _Said), _rows(self.tool_log, _Called))

    def scrub(self, concerned: Callable[[str], bool]) -> None:
        """Remove each turn of which any part is concerned."""
        said, called = _rows(self._said, _Said), _rows(self.tool_log, _Called)
        gone = {(row.session, row.turn) for row in said if concerned(row.user) or concerned(row.assistant)}
        gone |= {(row.session, row.turn) for row in called if concerned(f"{row.arguments} {row.call().result}")}
        shapes: list[tuple[Path, type[_Row]]] = [(self._said, _Said), (self.tool_log, _Called)]
        for path, shape in shapes:
            if gone and path.exists():
                with locked(path):
                    write_atomic(path, _lines(r for r in _rows(path, shape) if (r.session, r.turn) not in gone))


def sessions_in(scenarios: Sequence[Scenario]) -> list[PastSession]:
    """Oldest first where all are dated, since exports often list the newest first."""
    found = [session for scenario in scenarios for session in _sessions_of(scenario)]
    dated = all(session.exchanges[0].when for session in found)
    return sorted(found, key=lambda session: session.exchanges[0].when or datetime.min) if dated else found


def _sessions_of(scenario: Scenario) -> list[PastSession]:
    grouped = defaultdict(list)
    for exchange in exchanges_of(scenario):
        grouped[exchange.session].append(exchange)
    titles = {n: scenario.title + (f", session {n + 1}" if len(grouped) > 1 else "") for n in grouped}
    return [PastSession(titles[number], exchanges) for number, exchanges in grouped.items()]


def is_tool_log(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(2000)
    first = head.decode(encoding_of(head), "ignore").lstrip().partition("\n")[0]
    return path.name == TOOL_LOG or all(f'"{key}"' in first[:400] for key in ("memlab", "session", "turn", "tool"))


def read_tool_log(path: Path) -> list[PastSession]:
    if found := _joined([], _rows(path, _Called)):
        return found
    raise MemlabError(f"{path.name} holds no tool calls. Give a tool log that memlab wrote, or a conversation.")


def _joined(said: list[_Said], called: list[_Called]) -> list[PastSession]:
    calls = defaultdict(list)
    for row in called:
        calls[row.session, row.turn].append(row.call())
    words = {(row.session, row.turn): (row.user, row.assistant) for row in said}
    grouped = defaultdict(list)
    for place in dict.fromkeys([*words, *calls]):
        user, assistant = words.get(place, ("", ""))
        grouped[place[0]].append(Exchange(place[1], user, assistant, tuple(calls[place])))
    return [PastSession(title, sorted(found, key=lambda turn: turn.position)) for title, found in grouped.items()]


def _lines(rows: Iterable[_Row]) -> bytes:
    # The newline comes first, so that a line cut short never swallows the next.
    return b"".join(b"\n" + row.model_dump_json().encode("utf-8") for row in rows)


def _append(path: Path, rows: Iterable[_Row]) -> None:
    with locked(path):
        try:
            with path.open("ab") as file:
                file.write(_lines(rows) if file.tell() else _lines(rows)[1:])
        except OSError as error:
            raise cannot_save(path, error) from error


def _rows(path: Path, shape: type[R]) -> list[R]:
    data = path.read_bytes() if path.exists() else b""
    try:
        text = decode(data, path.name)
    except MemlabError:
        text = data.decode("utf-8", "replace")  # a kill may cut a character in two
    rows = []
    for written in text.split("\n"):
        try:
            rows.append(parse_versioned(written, shape, path))
        except ValueError:
            continue  # empty, or cut short
    return rows
