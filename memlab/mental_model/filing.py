"""Recording a lesson that the user types: their words stay, and only the section is chosen."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from pydantic import BaseModel, Field

from memlab.base.errors import MemlabError
from memlab.builtin.masking import holds_secret
from memlab.builtin.reading import typed_lesson
from memlab.conversation.scenario import clean_text
from memlab.engine.engine import Engine
from memlab.engine.jobs import Job, Upkeep, quoted
from memlab.mental_model.changes import Change
from memlab.mental_model.edits import LONGEST_ENTRY, Edit, as_changes, as_edit, sections_prompt
from memlab.mental_model.library import NamedModel
from memlab.mental_model.memory_file import Snapshot
from memlab.mental_model.reconciling import by_the_rule, changes_for
from memlab.mental_model.starting_points import StartingPoint
from memlab.models.embeddings import Embedder


class Filing(BaseModel):
    section: str
    replaces: str = Field("", description="The existing entry that the correction contradicts, word for word, if any.")


def record_lesson(model: NamedModel, text: str, upkeep: Upkeep) -> list[Change]:
    """What changed; nothing if it was known already."""
    text = " ".join(clean_text(text).split())
    if not 0 < len(text) <= LONGEST_ENTRY:
        raise MemlabError(f"Type the lesson in 1 to {LONGEST_ENTRY} characters. It goes into every prompt.")
    if holds_secret(text):
        raise MemlabError(
            "That seems to hold a password, a key or a card number, so it was not recorded. Leave it out."
        )
    job = _File(text, model.file.peek(), model.start, model.settings.max_lines, upkeep.engine.embedder)
    upkeep.do(job)
    changes = [replace(change, when=datetime.now()) for change in job.changes]
    return model.file.apply(changes, "you", lambda _: "Recorded a lesson", job.max_lines).changes


@dataclass
class _File(Job[Filing]):
    text: str
    snapshot: Snapshot
    start: StartingPoint
    max_lines: int
    embedder: Embedder
    changes: list[Change] = field(default_factory=list)

    role = "learn"
    output = Filing

    def __post_init__(self) -> None:
        task = "The user typed a correction. Name the section that it belongs in."
        self.instructions = f"{sections_prompt(self.start, self.max_lines)}\n{task}"

    def prompt(self) -> str:
        return quoted("mental_model", self.snapshot.document.text) + quoted("correction", self.text)

    def extract(self, engine: Engine) -> Filing:
        typed = typed_lesson(self.text, engine.embedder)
        self.changes = changes_for([typed], self.snapshot, self.start, engine.embedder, with_facts=True).changes
        edit = as_edit(self.changes[-1]) if self.changes else Edit(section="", entry="")
        return Filing(section=edit.section, replaces=edit.replaces)

    def check(self, result: Filing) -> Filing:
        edit = Edit(section=result.section, entry=self.text, replaces=result.replaces)
        self.changes, _ = by_the_rule(as_changes([edit], self.snapshot.document, self.start), [], self.embedder)
        return result
