"""The memories that runs and chats have left behind, each with the conversation that filled it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from memlab.agent.chat import chats
from memlab.agent.chat.answering import CUT_OFF
from memlab.conversation.context import Exchange
from memlab.lab import archive
from memlab.lab.play.record import RunRecord
from memlab.memory.open_memory import FORGOT_TEXT, NO_MATCH_TEXT
from memlab.memory.store.folders import stores_folder
from memlab.memory.strategies.parts.kit import FAILURE, Event
from memlab.mental_model.library import DEFAULT_USER


@dataclass(frozen=True, eq=False)
class PastMemory:
    """The memory of one strategy in a run or a chat."""

    strategy: str
    folder: Path
    user_id: str
    turns: Sequence[Exchange]
    """What its items' positions count: turns, or steps that have the position of their turn."""
    events: Sequence[Event]
    questions: Sequence[str] = ()
    budget: int | None = None
    chat_id: str = ""
    named_model: str = ""

    def turns_of(self, positions: Sequence[int]) -> list[int]:
        """Give the turns that an item's positions lie in. One beyond those known is of the turn that is running."""
        if not self.turns:
            return list(positions)
        running = self.turns[-1].position + 1
        return list(dict.fromkeys(self.turns[n].position if n < len(self.turns) else running for n in positions))


@dataclass
class RunOrChat:
    """A run or a chat as it is listed. It is read only when its memories are asked for."""

    key: str
    title: str
    stores: dict[str, Path]
    """Each strategy's folder, by the strategy as it was typed."""
    _load: Callable[[], list[PastMemory]] = field(repr=False)

    @property
    def is_chat(self) -> bool:
        return self.key.startswith("chat:")

    @cached_property
    def memories(self) -> dict[str, PastMemory]:
        return {memory.strategy: memory for memory in self._load() if memory.strategy in self.stores}


def of_record(record: RunRecord, title: str) -> RunOrChat:
    stores = _folders({result.name: result.store for result in record.results})
    return RunOrChat(f"run:{record.key}", title, stores, partial(_of_run, record))


def saved_sources() -> list[RunOrChat]:
    """List the chats and then the past runs, newest first. Those with nothing stored are left out."""
    found = []
    for label in chats.list_chats():
        stores = {name: folder for name, folder in label.stores.items() if folder.is_dir()}
        whose = "" if label.user_id == DEFAULT_USER else f" of {label.user_id}"
        found.append(RunOrChat(f"chat:{label.id}", f"Chat{whose}: {label.title}", stores, partial(_of_chat, label)))
    for run in archive.past_runs():
        title = f"Run: {run.title}, {run.started.day} {run.started:%b %H:%M}"
        found.append(RunOrChat(f"run:{run.key}", title, _folders(run.stores), partial(_of_saved_run, run.key)))
    return [source for source in found if source.stores]


def _folders(stores: dict[str, str]) -> dict[str, Path]:
    """Give the store folders that still exist. The oldest are removed to make room for new ones."""
    found = {name: stores_folder() / store for name, store in stores.items() if store.isalnum()}
    return {name: folder for name, folder in found.items() if folder.is_dir()}


def _of_saved_run(key: str) -> list[PastMemory]:
    return _of_run(archive.load(key))


def _of_run(record: RunRecord) -> list[PastMemory]:
    questions = [probe.question for probe in record.scenario.probes if probe.answers]
    user, budget = record.scenario.user_id, record.settings.budget
    return [
        PastMemory(one.name, stores_folder() / one.store, user, record.given(one), one.events, questions, budget)
        for one in record.results
    ]


def _of_chat(label: chats.ChatLabel) -> list[PastMemory]:
    chat, found = chats.load(label.id), []
    for name, folder in label.stores.items():
        column = chat.column(folder.name)
        failures = [
            Event(turn=position, kind=FAILURE, text=note)
            for position, turn in enumerate(column.turns)
            for note in turn.notes
            if note not in (FORGOT_TEXT, NO_MATCH_TEXT, CUT_OFF)
        ]
        positions = column.step_turns or range(len(column.turns))
        turns = [column.exchange(position) for position in positions if position < len(column.turns)]
        found.append(PastMemory(name, folder, chat.user_id, turns, failures, (), None, chat.id, chat.mental_model))
    return found
