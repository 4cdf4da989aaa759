"""A mental model's YAML file as a shelf of a memory."""

from collections.abc import Callable, Sequence

from memlab.base.errors import MemlabError
from memlab.builtin.redact import Unwanted, going
from memlab.builtin.search import content_of
from memlab.conversation.context import Exchange
from memlab.memory.store.shelf import Item, Shelf
from memlab.mental_model.document import parse
from memlab.mental_model.library import NamedModel
from memlab.mental_model.memory_file import MemoryFile


class Learned(MemoryFile, Shelf):
    """What is taken from it goes from its earlier versions and its logs as well."""

    title, editable, replaces = "mental model", False, True
    after_redacting: Callable[[], None] | None = None
    _chat: Sequence[Exchange] | None = None

    @classmethod
    def named(cls, model: NamedModel, chat: Sequence[Exchange] = ()) -> "Learned":
        """Many chats teach a named model, so its items name only those turns of this one that say them."""
        model.settings  # noqa: B018  (it refuses a model that a newer memlab saved)
        shelf = cls(model.folder)
        shelf._chat = chat
        return shelf

    def items(self) -> list[Item]:
        found = self.peek()
        return [
            Item(entry.text, entry.section, self._turns(entry.text, found.ledger.sources.get(entry.id, [])), id=number)
            for number, entry in enumerate(found.document.entries)
        ]

    def _turns(self, text: str, taught_by: list[int]) -> tuple[int, ...]:
        if self._chat is None:
            return tuple(taught_by)
        wanted, turns = content_of(text), ((n, turn) for n, turn in enumerate(self._chat) if turn.position in taught_by)
        return tuple(n for n, turn in turns if 2 * len(wanted & content_of(turn.body)) > len(wanted))

    def edit(self, item: Item, text: str) -> None:
        if text:
            raise MemlabError("The mental model is edited as YAML, on the Learning page.")
        self.redact(bool, item)

    def redact(self, unwanted: Unwanted, only: Item | None = None) -> None:
        self.scrub((lambda found: only.text in found) if only else unwanted)
        if self.after_redacting:
            self.after_redacting()

    def texts(self) -> list[str]:
        """List the entries, those of the earlier versions, what was noticed and the logged turns."""
        found = self.peek()
        documents = [found.document, *(parse(version.text) for version in found.ledger.versions)]
        texts = [entry.text for document in documents for entry in document.entries]
        texts += [noticed.text for noticed in found.ledger.noticed]
        texts += [turn.body for session in self.log.sessions() for turn in session.exchanges]
        return list(dict.fromkeys(texts))

    def going(self, unwanted: Unwanted) -> list[str]:
        return [part for text in self.texts() for part in going(text, unwanted)]

    def erase(self, unwanted: Unwanted, names: Sequence[str]) -> None:
        self.redact(unwanted)
