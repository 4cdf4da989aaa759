"""The possible conflicts and the removals of all of a strategy's stores, as one list."""

from pathlib import Path
from typing import cast

from memlab.base.files import locked
from memlab.base.text import mentions
from memlab.conversation.review import Conflict, Held, Keep, Removal, Reviewable
from memlab.memory.store.shelf import Shelf


class MergedReview:
    """`hybrid` holds a statement as a memory and as a fact. It is listed once, and one choice settles both."""

    def __init__(self, shelves: list[Shelf], folder: Path) -> None:
        self._lock = folder / "changes"
        facts_last = sorted(shelves, key=lambda shelf: shelf.title == "facts")
        self.stores = [cast(Reviewable, shelf) for shelf in facts_last if shelf.replaces]

    def conflicts(self) -> list[Conflict]:
        found: list[Conflict] = []
        for store in self.stores:
            found += [new for new in store.conflicts() if not any(_twins(old, new) for old in found)]
        return found

    def removals(self) -> list[Removal]:
        found: list[Removal] = []
        for store in self.stores:
            found += [new for new in store.removals() if not any(_says(old.item, new.item) for old in found)]
        return found

    def settle(self, conflict: Conflict, keep: Keep) -> None:
        with locked(self._lock):
            for store in self.stores:
                for own in store.conflicts():
                    if own == conflict or _twins(conflict, own):
                        store.settle(own, keep)

    def put_back(self, removal: Removal) -> None:
        with locked(self._lock):
            for store in self.stores:
                for own in store.removals():
                    if own == removal or _says(removal.item, own.item):
                        store.put_back(own)


def _twins(of_memories: Conflict, of_facts: Conflict) -> bool:
    return _says(of_memories.earlier, of_facts.earlier) and _says(of_memories.later, of_facts.later)


def _says(memory: Held, fact: Held) -> bool:
    """Say whether the fact, `key: value`, was read from the words of the memory."""
    value = fact.text.partition(": ")[2]
    return bool(value) and memory.when == fact.when and fact.text not in memory.text and mentions(memory.text, value)
