"""Where stores come from: a run or a chat, with the conversation that filled them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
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


@dataclass(frozen=True)
class Background:
    """What is known of one store from outside it."""

    user_id: str
    turns: Sequence[Exchange]
    """What the store's positions name: turns, or steps that have the position of their turn."""
    questions: Sequence[str] = ()
    events: Sequence[Event] = ()
    budget: int | None = None
    named_model: str = ""

    @property
    def now(self) -> datetime | None:
        return self.turns[-1].when if self.turns else None

    def turns_of(self, positions: Sequence[int]) -> list[int]:
        """Give the turns that a store's positions lie in. One beyond those known is of the turn that is running."""
        if not self.turns:
            return list(positions)
        running = self.turns[-1].position + 1
        return list(dict.fromkeys(self.turns[n].position if n < len(self.turns) else running for n in positions))


@dataclass
class Source:
    key: str
    title: str
    stores: dict[str, Path]
    """By strategy, as its text was given."""
    is_chat: bool
    _load: Callable[[], dict[str, Background]] = field(repr=False)

    @cached_property
    def backgrounds(self) -> dict[str, Background]:
        return self._load()


def of_record(record: RunRecord, title: str) -> Source:
    stores = _folders({result.name: result.store for result in record.results})
    return Source(f"run:{record.key}", title, stores, False, lambda: _of_run(record))


def saved_sources() -> list[Source]:
    """List the chats and then the past runs, newest first. Those with nothing stored are left out."""
    found = []
    for label in chats.list_chats():
        stores = {name: folder for name, folder in label.stores.items() if folder.is_dir()}
        whose = "" if label.user_id == DEFAULT_USER else f" of {label.user_id}"
        title = f"Chat{whose}: {label.title}"
        found.append(Source(f"chat:{label.id}", title, stores, True, partial(_of_chat, label)))
    for run in archive.past_runs():
        title = f"Run: {run.title}, {run.started.day} {run.started:%b %H:%M}"
        found.append(Source(f"run:{run.key}", title, _folders(run.stores), False, partial(_of_saved_run, run.key)))
    return [source for source in found if source.stores]


def _folders(stores: dict[str, str]) -> dict[str, Path]:
    """Give the store folders that still exist. The oldest are removed to make room for new ones."""
    found = {name: stores_folder() / store for name, store in stores.items() if store.isalnum()}
    return {name: folder for name, folder in found.items() if folder.is_dir()}


def _of_saved_run(key: str) -> dict[str, Background]:
    return _of_run(archive.load(key))


def _of_run(record: RunRecord) -> dict[str, Background]:
    questions = [probe.question for probe in record.scenario.probes if probe.answers]
    return {
        result.name: Background(
            record.scenario.user_id, record.given(result), questions, result.events, record.settings.budget
        )
        for result in record.results
    }


def _of_chat(label: chats.ChatLabel) -> dict[str, Background]:
    chat, found = chats.load(label.id), {}
    for name, folder in label.stores.items():
        column = chat.column(folder.name)
        failures = [
            Event(turn=position, kind=FAILURE, text=note)
            for position, turn in enumerate(column.turns)
            for note in turn.notes
            if note not in (FORGOT_TEXT, NO_MATCH_TEXT, CUT_OFF)
        ]
        turns = [
            column.exchange(position)
            for position in column.step_turns or range(len(column.turns))
            if position < len(column.turns)
        ]
        found[name] = Background(chat.user_id, turns, events=failures, named_model=chat.mental_model)
    return found
