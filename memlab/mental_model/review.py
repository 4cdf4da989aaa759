"""A mental model's possible conflicts, what was taken out of it, and what was noticed in a chat but not kept."""

from dataclasses import dataclass
from datetime import datetime

from memlab.builtin.masking import MASK
from memlab.builtin.reading import UNSURE, candidates_in
from memlab.builtin.search import content_of
from memlab.conversation.review import SETTLED, Conflict, Held, Keep, Removal
from memlab.mental_model.changes import Change
from memlab.mental_model.learner import Learning
from memlab.mental_model.ledger import Noticed
from memlab.mental_model.memory_file import MemoryFile
from memlab.mental_model.reconciling import KNOWN

_NO_LIMIT = 10**6  # the user's choice pushes nothing else out


@dataclass
class ModelReview:
    file: MemoryFile

    def conflicts(self) -> list[Conflict]:
        found = self.file.peek()
        entries, ledger = {entry.id: entry for entry in found.document.entries}, found.ledger

        def held(name: str) -> Held:
            written = datetime.fromtimestamp(ledger.written[name]) if name in ledger.written else None
            return Held(name, entries[name].text, ledger.dates.get(name) or written)

        return [Conflict(held(a), held(b), why) for a, b, why in ledger.conflicts if a in entries and b in entries]

    def removals(self) -> list[Removal]:
        gone = self.file.peek().ledger.taken_out
        return [Removal(Held(old.entry.id, old.text, old.when), old.why) for old in gone]

    def settle(self, conflict: Conflict, keep: Keep) -> None:
        if conflict not in self.conflicts():
            return
        if loser := conflict.loser(keep):
            gone = [
                Change(entry, None, why=SETTLED) for entry in self.file.peek().document.entries if entry.id == loser.id
            ]
            self.file.apply(gone, "you", lambda _: "Settled a conflict")
        else:
            self.file.keep_both(str(conflict.earlier.id), str(conflict.later.id))

    def put_back(self, removal: Removal) -> None:
        gone = [old for old in self.file.peek().ledger.taken_out if old.entry.id == removal.item.id]
        held = {entry.text: entry for entry in self.file.peek().document.entries}
        back = [Change(held.get(old.left), old.entry, when=old.when) for old in gone]
        self.file.apply(back, "you", lambda _: "Put an entry back", _NO_LIMIT)


def noticed_in(learning: Learning, chat: str) -> list[Noticed]:
    """What the user said in a finished round that may well last, and that left no entry."""
    held = [content_of(entry.text) for entry in learning.file.peek().document.entries]
    reasons = {passed.text: passed.why for passed in learning.outcome.passed_over}
    found = []
    for said in candidates_in(learning.exchanges, learning.earlier, learning.embedder):
        why, content = reasons.get(said.text, "The model did not take it to last"), content_of(said.text)
        is_kept = why == KNOWN or any(3 * len(content & entry) > 2 * len(content) for entry in held)
        if said.told and said.kind != "feedback" and said.certainty >= UNSURE and not is_kept and MASK not in said.text:
            found.append(Noticed(text=said.text, why=why, certainty=round(said.certainty, 2), chat=chat))
    return found
