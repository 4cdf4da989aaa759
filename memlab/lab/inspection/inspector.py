"""Looking into a memory and changing it, after the run or chat that filled it."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache

from memlab.agent.chat import chats
from memlab.agent.chat.forgetting import withhold
from memlab.base import formats
from memlab.base.errors import MemlabError, StoreDown
from memlab.base.files import locked, remove_leftovers
from memlab.base.text import mentions, sentences
from memlab.builtin.answering import forget_readings
from memlab.builtin.redact import Unwanted
from memlab.builtin.search import content_of, stems_of
from memlab.conversation.context import Context
from memlab.conversation.lifetimes import DAYS, FOREVER, Lifetimes
from memlab.conversation.scenario import clean_text
from memlab.engine.engine import Engine
from memlab.engine.jobs import upkeep_for
from memlab.lab.inspection.sources import Source
from memlab.memory.open_memory import OpenMemory
from memlab.memory.store.shelf import Item, Ranked, Shelf
from memlab.memory.store.vectors import embedding_models
from memlab.memory.strategies.parts.catalogue import parse_spec
from memlab.memory.strategies.parts.kit import FAILURE, Kit
from memlab.memory.strategies.parts.learned import Learned
from memlab.memory.strategies.parts.memory_bank import CONSOLIDATE_FROM, Consolidation, MemoryBank
from memlab.mental_model import library
from memlab.models import kept_vectors
from memlab.models.embeddings import BUILT_IN, ENGLISH, MULTILINGUAL

_SHOWN_HITS = 25


@dataclass(frozen=True)
class Entry:
    """An item as the Memory page lists it."""

    store: str
    """The title of its shelf."""
    item: Item
    text: str
    turns: tuple[int, ...] | range
    shelf: Shelf | None = field(default=None, compare=False)
    """None for an item of a plug-in that has a store of its own kind."""

    @classmethod
    def of(cls, shelf: Shelf, item: Item) -> "Entry":
        note = shelf.note(item)
        return cls(shelf.title, item, note.text, note.turns, shelf)

    @property
    def type(self) -> str:
        if self.item.retired:
            return "earlier value" if self.item.key else "removed"
        return str(self.item.details.get("type", self.item.kind))

    @property
    def when(self) -> datetime | None:
        return self.item.when

    @property
    def ages(self) -> bool:
        return self.item.kind in DAYS and not isinstance(self.shelf, Learned)

    @property
    def editable(self) -> str:
        """Give the part of the item that an edit replaces. It is empty if the item cannot be edited."""
        can_be = self.shelf and self.shelf.editable and not self.item.retired
        return self.item.details.get("value", self.item.text) if can_be else ""


@dataclass(frozen=True)
class Tried:
    hits: list[tuple[Ranked[Entry], bool]]
    """Each with whether it is in the context."""
    context: Context
    tokens: int


class Inspector:
    """The memory of one strategy in a run or a chat."""

    def __init__(self, source: Source, strategy: str, engine: Engine) -> None:
        folder, background = source.stores[strategy], source.backgrounds[strategy]
        if not folder.is_dir():
            raise MemlabError("That store is no longer in the data folder. Run it again.")
        self.background, self._is_chat = background, source.is_chat
        kit = self.kit = Kit(folder, upkeep_for(engine), background.user_id, background.budget)
        kit.named_model, kit.now, kit.position = background.named_model, background.now, len(background.turns)
        # With the embedder that filled it. A hosted one would cost money, so its vectors give way to English ones.
        choice = MULTILINGUAL if BUILT_IN[MULTILINGUAL] in embedding_models(kit.store) else ENGLISH
        if engine.embedder.choice != choice:
            kit.upkeep = upkeep_for(Engine(embedder=choice))
        self.memory = OpenMemory(parse_spec(strategy), kit)
        self.damage = [event.text for event in kit.events if event.kind == FAILURE]
        """What opening it found damaged."""
        self.shelves = self.memory.held_stores()
        if background.named_model and (model := library.NamedModel(background.named_model)).exists:
            self.shelves.append(Learned.named(model))

    def close(self) -> None:
        self.memory.close()

    @property
    def lifetimes(self) -> Lifetimes:
        return next((shelf.lifetimes for shelf in self.shelves if shelf.lifetimes is not FOREVER), FOREVER)

    @property
    def bank(self) -> MemoryBank | None:
        return next((shelf for shelf in self.shelves if isinstance(shelf, MemoryBank)), None)

    def entries(self) -> list[Entry]:
        """List all items. On each shelf, those that are no longer sent come last."""
        found = []
        if not self.memory.strategy.held_stores() and self.memory.spec.strategy.survives_restart:
            notes = [note for note in self.memory.stored() if note.turns]
            found += [Entry("store", Item(n.text, "item", id=i), n.text, n.turns) for i, n in enumerate(notes)]
        for shelf in self.shelves:
            found += [Entry.of(shelf, item) for item in sorted(shelf.items(), key=lambda item: bool(item.retired))]
        return found

    def try_query(self, query: str, budget: int | None) -> Tried:
        """Find what it would send for a message. This changes nothing."""
        context, hits = self.context(query, budget), self.hits(query) or []
        sent = context.text
        return Tried([(hit, hit.item.text in sent) for hit in hits], context, context.tokens(self.kit.count))

    def context(self, query: str, budget: int | None) -> Context:
        """Give what the memory would send for a query. A failure raises here, though an agent would go on."""
        self.kit.events.clear()
        context = self.memory.context(query, budget)
        for event in self.kit.events:
            if event.kind == FAILURE:
                raise StoreDown(event.text)
        return context

    def hits(self, query: str) -> list[Ranked[Entry]] | None:
        """Rank the items of all shelves for a message. A strategy that scores nothing gives None."""
        by_shelf = [(shelf, shelf.hits(query, _SHOWN_HITS, self.kit.now)) for shelf in self.shelves]
        if all(hits is None for _, hits in by_shelf):
            return None
        found = [Ranked(Entry.of(shelf, h.item), h.match, h.score) for shelf, hits in by_shelf for h in hits or []]
        return sorted(found, key=lambda hit: -hit.score)

    def copies(self, entry: Entry) -> list[Entry]:
        """List the other items that say what this one says, which go when it does."""
        return [found for found, _ in self._copies(entry, "")]

    def change(self, entry: Entry, text: str) -> None:
        """Edit an item, or with no text delete it. What is taken out of it is taken out of its copies too."""
        text = clean_text(text)
        if not entry.shelf:
            raise MemlabError("This strategy's items cannot be changed one by one. Use Forget, or erase the user.")
        with locked(self.kit.folder / "changes"):
            if not (current := next((found for found in self.entries() if found == entry), None)):
                raise MemlabError("That item has been changed or deleted meanwhile. Choose it again.")
            assert current.shelf
            drop_caches()
            self._withhold(_saying(entry, text), None if isinstance(entry.shelf, Learned) else entry.turns)
            with self.kit.store.transaction():
                for copy, unwanted in self._copies(entry, text):
                    if copy.shelf:
                        copy.shelf.redact(unwanted, copy.item)
                current.shelf.edit(current.item, text)
                self.kit.store.after_commit(self.kit.store.scrub)
            remove_leftovers(self.kit.folder)

    def consolidate(self) -> Consolidation:
        with locked(self.kit.folder / "changes"):
            if done := self.bank and self.bank.consolidate(everything=True):
                return done
        raise MemlabError(f"Consolidation starts at {CONSOLIDATE_FROM} memories. Add to the conversation first.")

    def texts(self) -> list[str]:
        return self.memory.texts()

    def going(self, unwanted: Unwanted) -> list[str]:
        return self.memory.going(unwanted)

    def erase(self, unwanted: Unwanted, names: Sequence[str]) -> None:
        with locked(self.kit.folder / "changes"):
            self._withhold(unwanted)
            self.memory.erase(unwanted, names)
            self.kit.store.set("erased at", datetime.now().isoformat())  # so that an open chat reads it anew

    def _withhold(self, unwanted: Unwanted, turns: Collection[int] | None = None) -> None:
        """Keep a fork of this chat from learning it again from the transcript: from these turns of it, or from any."""
        if self._is_chat:
            with chats.editing(self.kit.folder.parent.name) as chat:
                column = chat.column(self.kit.folder.name)
                withhold(column, unwanted, None if column.step_turns else turns)

    def _copies(self, entry: Entry, kept: str) -> list[tuple[Entry, Unwanted]]:
        entries, found = self.entries(), []
        earlier = [old for old in entries if _is_earlier_value(old.item, entry.item) and not kept]
        for original in [entry, *earlier]:
            unwanted = _saying(original, kept)
            for other in entries:
                if other.store != entry.store and set(other.turns) & set(original.turns):
                    said = [other.item.details["value"]] if other.item.key else sentences(other.text)
                    found += [(other, unwanted)] if any(map(unwanted, said)) else []
        return found + [(old, bool) for old in earlier]


def inspecting(source: Source, strategy: str, engine: Engine) -> closing[Inspector]:
    return closing(Inspector(source, strategy, engine))


def export(sources: Sequence[Source], user_id: str, engine: Engine) -> str:
    """Write everything that these stores hold for the user as JSON. Turns are counted from 1."""
    stores = []
    for source, strategy in stores_of(sources, user_id):
        with inspecting(source, strategy, engine) as inspector:
            items = [_exported(entry, inspector.background.turns_of(entry.turns)) for entry in inspector.entries()]
        stores.append({"source": source.title, "strategy": strategy.strip(), "items": items})
    # Chats teach the user's named mental models, and runs only read them.
    names = library.names(user_id) if any(source.is_chat for source in sources) else []
    learned = {name: library.NamedModel(name).file.peek().text for name in names}
    fields = {**formats.MEMORY_EXPORT.stamp, "user": user_id, "stores": stores, "mental_models": learned}
    return json.dumps(fields, ensure_ascii=False, indent=1)


def stores_of(sources: Sequence[Source], user_id: str) -> Iterator[tuple[Source, str]]:
    """Go through the user's stores. Runs can share a store, which counts once."""
    seen = set()
    for source in sources:
        for strategy, folder in source.stores.items():
            if folder not in seen and source.backgrounds[strategy].user_id == user_id:
                seen.add(folder)
                yield source, strategy


def drop_caches() -> None:
    """Drop the readings and vectors that are kept for speed, since they may be of a text that is to go."""
    forget_readings()
    kept_vectors.discard_all()


def _exported(entry: Entry, turns: list[int]) -> dict[str, object]:
    item = entry.item
    details = item.details | ({"key": item.key, "confidence": item.certainty} if item.key else {})
    place = {"time": item.when and item.when.isoformat(), "turns": [turn + 1 for turn in turns]}
    return details | {"store": entry.store, "type": entry.type, "text": entry.text} | place


def _is_earlier_value(old: Item, fact: Item) -> bool:
    return bool(fact.key and not fact.retired and old.retired) and old.key == fact.key


def _saying(entry: Entry, kept: str) -> Unwanted:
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
