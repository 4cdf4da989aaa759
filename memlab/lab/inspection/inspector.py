"""Looking into a memory and changing it, after the run or chat that filled it. All of it is read through shelves."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Self

from memlab.agent.chat import chats
from memlab.agent.chat.forgetting import withhold
from memlab.base.errors import MemlabError, StoreDown
from memlab.base.files import locked, remove_leftovers
from memlab.base.text import mentions, sentences
from memlab.builtin.answering import forget_readings
from memlab.builtin.redact import Unwanted
from memlab.builtin.search import content_of, stems_of
from memlab.conversation.context import Context
from memlab.conversation.scenario import clean_text
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.lab.inspection.sources import PastMemory
from memlab.memory.open_memory import OpenMemory
from memlab.memory.store.shelf import Item, Ranked, Shelf
from memlab.memory.store.vectors import embedding_models
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.memory.strategies.parts.kit import FAILURE, Kit
from memlab.memory.strategies.parts.learned import Learned
from memlab.memory.strategies.parts.memory_bank import CONSOLIDATE_FROM, Consolidation, MemoryBank
from memlab.mental_model.library import NamedModel
from memlab.models import kept_vectors
from memlab.models.embeddings import BUILT_IN, ENGLISH, MULTILINGUAL

_SHOWN_HITS = 25


@dataclass(frozen=True)
class ListedItem:
    """An item as the Memory page lists it."""

    shelf: Shelf = field(compare=False)
    item: Item
    text: str
    turns: Sequence[int]

    @classmethod
    def of(cls, shelf: Shelf, item: Item) -> "ListedItem":
        note = shelf.note(item)
        return cls(shelf, item, note.text, note.turns)

    @property
    def type(self) -> str:
        if self.item.retired:
            return "earlier value" if self.item.key else "removed"
        return str(self.item.details.get("type", self.item.kind))

    @property
    def editable(self) -> str:
        """Give the part of the item that an edit replaces. It is empty if the item cannot be edited."""
        return self.item.details.get("value", self.item.text) if self.shelf.editable and not self.item.retired else ""


class _PlugInShelf(Shelf):
    """What a plug-in keeps in a store of its own kind. It can be listed, and no more."""

    title, editable = "store", False

    def __init__(self, memory: OpenMemory) -> None:
        self._memory = memory

    def items(self) -> list[Item]:
        notes = (note for note in self._memory.stored() if note.turns)
        return [Item(note.text, "item", tuple(note.turns), id=number) for number, note in enumerate(notes)]

    def edit(self, item: Item, text: str) -> None:
        raise MemlabError("This strategy's items cannot be changed one by one. Use Forget, or erase the user.")

    def redact(self, unwanted: Unwanted, only: Item | None = None) -> None:
        """The plug-in's own `forget` does this, for a whole topic."""


class Inspector:
    """An open memory. It is a holder for `memory.forgetting`, which also keeps a chat from teaching it again."""

    def __init__(self, saved: PastMemory, engine: Engine) -> None:
        if not saved.folder.is_dir():
            raise MemlabError("That store is no longer in the data folder. Run it again.")
        self.saved, self._lock = saved, saved.folder / "changes"
        kit = self.kit = Kit(saved.folder, upkeep_for(engine), saved.user_id, saved.budget)
        kit.named_model, kit.position = saved.named_model, len(saved.turns)
        kit.now = saved.turns[-1].when if saved.turns else None
        # With the embedder that filled it. A hosted one would cost money, so its vectors give way to English ones.
        choice = MULTILINGUAL if BUILT_IN[MULTILINGUAL] in embedding_models(kit.store) else ENGLISH
        if engine.embedder.choice != choice:
            kit.upkeep = upkeep_for(Engine(embedder=choice))
        memory = self.memory = OpenMemory(parse_spec(saved.strategy), kit)
        self.damage = [event.text for event in kit.events if event.kind == FAILURE]
        """What opening it found damaged."""
        self.shelves = memory.held_stores()
        if memory.spec.strategy.survives_restart and not memory.strategy.held_stores():
            self.shelves.insert(0, _PlugInShelf(memory))
        if saved.named_model and (model := NamedModel(saved.named_model)).exists:
            self.shelves.append(Learned.named(model, saved.turns))
        self.bank = next((shelf for shelf in self.shelves if isinstance(shelf, MemoryBank)), None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.memory.close()

    def entries(self) -> list[ListedItem]:
        """List all items. On each shelf, those that are no longer sent come last."""
        return [
            ListedItem.of(shelf, item)
            for shelf in self.shelves
            for item in sorted(shelf.items(), key=lambda item: bool(item.retired))
        ]

    def context(self, query: str, budget: int | None) -> Context:
        """Give what the memory would send for a query. A failure raises here, though an agent would go on."""
        self.kit.events.clear()
        context = self.memory.context(query, budget)
        for event in self.kit.events:
            if event.kind == FAILURE:
                raise StoreDown(event.text)
        return context

    def hits(self, query: str) -> list[Ranked[ListedItem]] | None:
        """Rank the items of all shelves for a message. A strategy that scores nothing gives None."""
        by_shelf = [(shelf, shelf.hits(query, _SHOWN_HITS, self.kit.now)) for shelf in self.shelves]
        if all(hits is None for _, hits in by_shelf):
            return None
        found = [Ranked(ListedItem.of(shelf, h.item), h.match, h.score) for shelf, hits in by_shelf for h in hits or []]
        return sorted(found, key=lambda hit: -hit.score)

    def copies(self, entry: ListedItem, kept: str = "") -> list[tuple[ListedItem, Unwanted]]:
        """List the other items that say what this one says, each with what it loses if only `kept` stays of this."""
        entries, found = self.entries(), []
        earlier = [old for old in entries if _is_earlier_value(old.item, entry.item) and not kept]
        for original in [entry, *earlier]:
            unwanted = _saying(original, kept)
            for other in entries:
                if other.shelf.title != entry.shelf.title and set(other.turns) & set(original.turns):
                    said = [other.item.details["value"]] if other.item.key else sentences(other.text)
                    found += [(other, unwanted)] if any(map(unwanted, said)) else []
        return found + [(old, bool) for old in earlier]

    def change(self, entry: ListedItem, text: str) -> None:
        """Edit an item, or with no text delete it. What is taken out of it is taken out of its copies too."""
        text = clean_text(text)
        if isinstance(entry.shelf, _PlugInShelf):
            entry.shelf.edit(entry.item, text)  # it refuses, before any copy has been changed
        with locked(self._lock):
            same_shelf = (found for found in self.entries() if found.shelf.title == entry.shelf.title)
            if not (current := next((found for found in same_shelf if found == entry), None)):
                raise MemlabError("That item has been changed or deleted meanwhile. Choose it again.")
            drop_caches()
            self._withhold(_saying(entry, text), None if isinstance(entry.shelf, Learned) else entry.turns)
            with self.kit.store.transaction():
                for copy, unwanted in self.copies(entry, text):
                    copy.shelf.redact(unwanted, copy.item)
                current.shelf.edit(current.item, text)
                self.kit.store.after_commit(self.kit.store.scrub)
            remove_leftovers(self.saved.folder)

    def consolidate(self) -> Consolidation:
        with locked(self._lock):
            if done := self.bank and self.bank.consolidate(everything=True):
                return done
        raise MemlabError(f"Consolidation starts at {CONSOLIDATE_FROM} memories. Add to the conversation first.")

    def texts(self) -> list[str]:
        return self.memory.texts()

    def going(self, unwanted: Unwanted) -> list[str]:
        return self.memory.going(unwanted)

    def erase(self, unwanted: Unwanted, names: Sequence[str]) -> None:
        with locked(self._lock):
            self._withhold(unwanted)
            self.memory.erase(unwanted, names)
            self.kit.store.set("erased at", datetime.now().isoformat())  # so that an open chat reads it anew

    def _withhold(self, unwanted: Unwanted, turns: Collection[int] | None = None) -> None:
        """Keep a fork of this chat from learning it again from the transcript: from these turns of it, or from any."""
        if self.saved.chat_id:
            with chats.editing(self.saved.chat_id) as chat:
                column = chat.column(self.saved.folder.name)
                withhold(column, unwanted, None if column.step_turns else turns)


def drop_caches() -> None:
    """Drop the readings and vectors that are kept for speed, since they may be of a text that is to go."""
    forget_readings()
    kept_vectors.discard_all()


def _is_earlier_value(old: Item, fact: Item) -> bool:
    return bool(fact.key and not fact.retired and old.retired) and old.key == fact.key


def _saying(entry: ListedItem, kept: str) -> Unwanted:
    """Make a test of whether a sentence says much the same as the entry, and holds something that is not kept."""
    value = entry.item.details.get("value")
    wanted = content_of(value or entry.text)
    going = wanted - set(stems_of(kept))

    @cache
    def says(text: str) -> bool:
        held = content_of(text)
        alike = mentions(text, value) if value else 2 * len(held & wanted) > min(len(held), len(wanted))
        return alike and bool(held & going)

    return says
