"""The log beside a mental model: every tool call raw in `tool_log.jsonl`, and the messages in `sessions.jsonl`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, Field

from memlab.base import formats
from memlab.base.errors import MemlabError
from memlab.base.files import cannot_save, encoding_of, locked, write_atomic
from memlab.base.formatting import counted
from memlab.builtin.redact import Unwanted, request_taken_back, turns_without
from memlab.conversation.context import Exchange
from memlab.conversation.scenario import ToolCall
from memlab.mental_model.sessions import PastSession
from memlab.mental_model.versioned import parse_versioned, read_versioned

TOOL_LOG = "tool_log.jsonl"


class _Row(BaseModel):
    memlab: int = formats.MENTAL_MODEL.version
    session: str
    turn: int
    heard: float = Field(0, ge=0, lt=1e11)

    @property
    def place(self) -> tuple[str, float, int]:
        return self.session, self.heard, self.turn


class _CallRow(_Row):
    tool: str
    arguments: dict[str, Any] = {}
    result: str | None = None
    error: str | None = None


class _MessageRow(_Row):
    user: str
    assistant: str
    chat: str = ""


R = TypeVar("R", bound=_Row)


class _LoggedTurn(NamedTuple):
    """A turn, joined from its rows in both files."""

    session: str
    chat: str
    heard: float
    exchange: Exchange


class _LearnedUpTo(BaseModel):
    memlab: int = formats.MENTAL_MODEL.version
    up_to: dict[str, float] = {}
    """For each chat, when the last turn that was learned from was heard."""


class SessionLog:
    def __init__(self, folder: Path) -> None:
        self.tool_log = folder / TOOL_LOG
        self._messages = folder / "sessions.jsonl"
        self._learned = folder / "learned.json"

    def add(self, session: str, exchange: Exchange, chat: str = "", heard: float = 0) -> None:
        with locked(self._messages):
            for path, lines in self._lines([_LoggedTurn(session, chat, heard, exchange)]).items():
                try:
                    if lines:
                        with path.open("ab") as file:
                            file.write(lines if file.tell() else lines.lstrip())
                except OSError as error:
                    raise cannot_save(path, error) from error

    def sessions(self, chat: str = "") -> list[PastSession]:
        """List the sessions of one chat or of all, oldest first."""
        return _sessions(turn for turn in self._turns() if chat in ("", turn.chat))

    def waiting(self, chat: str) -> list[float]:
        """List when each of the chat's turns was heard that nothing has been learned from yet."""
        up_to = (read_versioned(self._learned, _LearnedUpTo) or _LearnedUpTo()).up_to.get(chat, 0)
        return [row.heard for row in _read(self._messages, _MessageRow) if row.chat == chat and row.heard > up_to]

    def mark_learned(self, chat: str, up_to: float) -> None:
        with locked(self._learned):
            marks = (read_versioned(self._learned, _LearnedUpTo) or _LearnedUpTo()).up_to
            write_atomic(self._learned, _LearnedUpTo(up_to=marks | {chat: up_to}).model_dump_json())

    def scrub(self, unwanted: Unwanted) -> None:
        """Take what is unwanted out of every turn, and drop the turns of which nothing is left."""
        with self._rewriting() as turns:
            left = turns_without([turn.exchange for turn in turns], unwanted)
            turns[:] = [turn._replace(exchange=new) for turn, new in zip(turns, left, strict=True) if new.body]

    def remove_chat(self, chat: str, messages: Collection[tuple[int, str]]) -> None:
        """Drop a chat's sessions. One that was logged without its chat's id is known by its numbered messages."""

        def is_of_another(turn: _LoggedTurn) -> bool:
            return turn.chat != chat if turn.chat else bool(turn.exchange.assistant) and not is_known(turn)

        def is_known(turn: _LoggedTurn) -> bool:
            return turn.chat == chat or (turn.exchange.position, turn.exchange.user) in messages

        with self._rewriting() as turns:
            own = {turn.session for turn in turns if is_known(turn)} - {t.session for t in turns if is_of_another(t)}
            turns[:] = [turn for turn in turns if turn.session not in own]

    def take_back_request(self, chat: str, position: int) -> None:
        """Log a turn without its request to forget, so that what came before it can be learned from again."""
        with self._rewriting() as turns:
            asking = [n for n, turn in enumerate(turns) if (turn.chat, turn.exchange.position) == (chat, position)]
            for number in asking[-1:]:
                old = turns[number].exchange
                new = replace(old, user=request_taken_back(old.user), assistant="")
                turns[number] = turns[number]._replace(exchange=new)

    def _turns(self) -> list[_LoggedTurn]:
        return _joined(_read(self._messages, _MessageRow), _read(self.tool_log, _CallRow))

    @contextmanager
    def _rewriting(self) -> Iterator[list[_LoggedTurn]]:
        """Give all turns under the lock, and write the files anew from the list as it is left."""
        with locked(self._messages):
            turns = self._turns()
            yield turns
            for path, lines in self._lines(turns).items():
                if path.exists():
                    write_atomic(path, lines.lstrip())

    def _lines(self, turns: list[_LoggedTurn]) -> dict[Path, bytes]:
        """Give the rows for each file. The newline comes first, so that a line cut short never swallows the next."""
        calls: list[_Row] = []
        messages: list[_Row] = []
        for session, chat, heard, turn in turns:
            place: dict[str, Any] = {"session": session, "turn": turn.position, "heard": heard}
            for call in turn.tools:
                returned: dict[str, Any] = {"error" if call.failed else "result": call.result}
                calls.append(_CallRow(**place, tool=call.name, arguments=call.args, **returned))
            if chat or turn.user or turn.assistant:
                messages.append(_MessageRow(**place, user=turn.user, assistant=turn.assistant, chat=chat))
        files = {self.tool_log: calls, self._messages: messages}
        return {path: "".join(f"\n{row.model_dump_json()}" for row in rows).encode() for path, rows in files.items()}


def _read(path: Path, shape: type[R]) -> list[R]:
    return _rows(path.read_bytes() if path.exists() else b"", path, shape)[0]


def _rows(data: bytes, path: Path, shape: type[R]) -> tuple[list[R], list[int]]:
    """Give the valid rows, and the numbers of the other lines. A kill may cut a line short, even within a character."""
    rows, invalid = [], []
    for number, line in enumerate(data.decode(encoding_of(data), "replace").split("\n"), 1):
        try:
            rows.append(parse_versioned(line, shape, path))
        except ValueError:
            invalid += [number] if line.strip() else []
    return rows, invalid


def _joined(messages: list[_MessageRow], calls: list[_CallRow]) -> list[_LoggedTurn]:
    tools = defaultdict(list)
    for row in calls:
        result, failed = row.error or row.result or "", row.error is not None
        tools[row.place].append(ToolCall(name=row.tool, args=row.arguments, result=result, failed=failed))
    said = {row.place: (row.chat, row.user, row.assistant) for row in messages}
    turns = []
    for place in dict.fromkeys([*said, *tools]):
        (session, heard, position), (chat, user, assistant) = place, said.get(place, ("", "", ""))
        when = datetime.fromtimestamp(heard) if heard else None
        turns.append(_LoggedTurn(session, chat, heard, Exchange(position, user, assistant, tuple(tools[place]), when)))
    return turns


def _sessions(turns: Iterable[_LoggedTurn]) -> list[PastSession]:
    grouped = defaultdict(list)
    for turn in turns:
        grouped[turn.session].append(turn)
    for found in grouped.values():
        found.sort(key=lambda turn: (turn.heard, turn.exchange.position))
    return [PastSession(title, [turn.exchange for turn in found]) for title, found in grouped.items()]


def tool_log_in(data: bytes, name: str) -> list[PastSession]:
    """Read the sessions of a tool log that memlab wrote. Any other file gives none."""
    first = data[:2000].decode(encoding_of(data[:4]), "ignore").lstrip().partition("\n")[0][:400]
    if name != TOOL_LOG and not all(f'"{key}"' in first for key in ("memlab", "session", "turn", "tool")):
        return []
    rows, invalid = _rows(data, Path(name), _CallRow)
    if not rows:
        raise MemlabError(f"{name} holds no tool calls. Give a tool log that memlab wrote, or a conversation.")
    sessions = _sessions(_joined([], rows))
    if invalid:
        skipped = f"{counted(len(invalid), 'line')} could not be read as a tool call, from line {invalid[0]}"
        sessions[0] = replace(sessions[0], warning=f"{name}: {skipped}.")
    return sessions
