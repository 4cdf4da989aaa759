"""A user's data in many stores at once: exporting it, and erasing a topic or all of it for good."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from memlab.agent.chat import chats, jobs
from memlab.base import formats
from memlab.base.errors import StoreDown
from memlab.engine.engine import Engine
from memlab.lab.inspection.inspector import Inspector, ListedItem, drop_caches
from memlab.lab.inspection.sources import PastMemory, RunOrChat
from memlab.memory import forgetting
from memlab.memory.forgetting import Found, Holder, Plan
from memlab.memory.runtime import pool
from memlab.memory.store import folders
from memlab.memory.strategies.parts.learned import Learned
from memlab.mental_model import library


@dataclass(frozen=True)
class UserData:
    """What some runs and chats hold of a user, with the named mental models that those chats teach."""

    user_id: str
    sources: Sequence[RunOrChat]
    everywhere: bool = False
    """It also takes in the user's other mental models, and their chats that have no store."""

    @property
    def memories(self) -> dict[PastMemory, str]:
        """Give each of the user's memories with the title of its run or chat. One that runs share counts once."""
        by_folder: dict[Path, tuple[PastMemory, str]] = {}
        for source in self.sources:
            for memory in source.memories.values():
                by_folder.setdefault(memory.folder, (memory, source.title))
        return {memory: title for memory, title in by_folder.values() if memory.user_id == self.user_id}

    @property
    def models(self) -> list[str]:
        taught = {memory.named_model for memory in self.memories}
        return [name for name in library.owned_by(self.user_id) if self.everywhere or name in taught]

    def export(self, engine: Engine) -> str:
        """Write all of it as JSON. Turns are counted from 1."""
        stores = []
        for memory, title in self.memories.items():
            with Inspector(memory, engine) as inspector:
                items = [_exported(entry, memory) for entry in inspector.entries()]
            stores.append({"source": title, "strategy": memory.strategy.strip(), "items": items})
        learned = {name: library.NamedModel(name).file.peek().text for name in self.models}
        fields = {**formats.MEMORY_EXPORT.stamp, "user": self.user_id, "stores": stores, "mental_models": learned}
        return json.dumps(fields, ensure_ascii=False, indent=1)

    def preview(self, topic: str, engine: Engine) -> tuple[Found, Found]:
        """List what would go, and what is only near the topic, each with the strategies and models that hold it."""
        with self._plan(topic, engine) as plan:
            return plan.going, plan.related(engine.embedder)

    def forget(self, topic: str, engine: Engine, spared: Collection[str] = (), taken: Collection[str] = ()) -> None:
        """Erase what plainly is the topic and is not spared, and those of the related items that are taken."""
        drop_caches()
        with self._plan(topic, engine) as plan:
            ticked = [text for text in plan.going if text not in spared] if spared else []
            try:
                forgetting.apply(plan, [*ticked, *taken], spared)
            except StoreDown as error:
                again = "Not everything could be removed. Do it again when the store is back."
                raise StoreDown(f"{again} {error}") from error

    def erase(self) -> None:
        """Empty the stores, and delete the models and the chats, from which a fork would build a memory again."""
        drop_caches()
        memories, models, down = self.memories, self.models, None
        for chat in chats.list_chats(self.user_id):
            if self.everywhere or chat.id in (memory.chat_id for memory in memories):
                jobs.delete(chat.id)
        for folder in chats.folders_of(self.user_id) if self.everywhere else []:  # those that are damaged
            pool.discard(folder)
        library.erase_user(self.user_id, models)
        for folder in (memory.folder for memory in memories if not memory.chat_id):
            try:
                folders.erase(folder)
                folder.mkdir()
            except StoreDown as error:
                down = error
        if down:
            raise down

    @contextmanager
    def _plan(self, topic: str, engine: Engine) -> Iterator[Plan]:
        with ExitStack() as stack:
            holders: list[tuple[str, Holder]] = [
                (memory.strategy.partition(":")[0].strip(), stack.enter_context(Inspector(memory, engine)))
                for memory in self.memories
            ]
            holders += [(f"“{name}”", Learned.named(library.NamedModel(name))) for name in self.models]
            yield forgetting.plan(topic, holders, [turn.body for memory in self.memories for turn in memory.turns])


def _exported(entry: ListedItem, memory: PastMemory) -> dict[str, object]:
    item = entry.item
    details = item.details | ({"key": item.key, "confidence": item.certainty} if item.key else {})
    place = {"time": item.when and item.when.isoformat(), "turns": [turn + 1 for turn in memory.turns_of(entry.turns)]}
    return details | {"store": entry.shelf.title, "type": entry.type, "text": entry.text} | place
