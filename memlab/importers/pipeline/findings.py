"""What an import has found so far. Every conversation is read through here, and then checked against its source."""

from collections.abc import Callable
from dataclasses import replace
from types import ModuleType
from typing import Any

from memlab.base.errors import MemlabError
from memlab.base.formatting import clipped
from memlab.conversation.scenario import Scenario, clean_text
from memlab.importers.pipeline import audit, left_out
from memlab.importers.pipeline.draft import Draft
from memlab.importers.pipeline.imported import Choices, Layout
from memlab.importers.pipeline.values import Record


class Findings:
    def __init__(self, name: str, layout: Layout) -> None:
        self.name, self.layout = name, layout
        self.choices = Choices(layout)
        self.scenarios: list[Scenario] = []
        self.subagents: list[Scenario] = []
        self.logs: dict[ModuleType, dict[str, list[Record]]] = {}
        """The entries of each log, by format and file. They wait, since a session may go on in another file."""
        self.formats: dict[str, None] = {}
        self.left_out = left_out.LeftOut()
        self.unchecked = left_out.LeftOut()
        """The account of the part of the file that is being read. `check` adds it to `left_out`."""
        self.is_declared = False
        """The file shows its format beyond doubt, so no other reading is tried."""
        self.seen = 0
        self._read: list[tuple[Draft, Scenario]] = []

    def merge(self, other: "Findings") -> None:
        self.scenarios += other.scenarios
        self.subagents += other.subagents
        for log, files in other.logs.items():
            known = self.logs.setdefault(log, {})
            known |= {f"{name} {len(known)}" if name in known else name: entries for name, entries in files.items()}
        self.formats |= other.formats
        self.left_out.merge(other.left_out)
        other.choices.speakers = list(dict.fromkeys(self.choices.speakers + other.choices.speakers))
        self.choices = other.choices

    def read(self, reader: Callable[..., Draft], *arguments: Any, title: Any = None) -> None:
        """Read one conversation. If it is broken, note that under its title and go on."""
        self.seen += 1
        try:
            draft = reader(*arguments)
            scenario = draft.finish(self.layout.user)
        except (MemlabError, RecursionError) as error:
            cause = error if isinstance(error, MemlabError) else "it is nested too deeply. Flatten its tool results."
            named = f" ({clipped(title, 60)!r})" if title and isinstance(title, str) else ""
            self.left_out.broken.append(f"{self.name}, conversation {self.seen}{named}: {cause}")
            return
        self.unchecked.merge(draft.left_out)
        if scenario:
            self._read.append((draft, scenario))
        else:
            self.unchecked.count(left_out.EMPTY)

    def check(self, source: Any) -> None:
        """Compare the conversations that were just read with the part of the file that they came from."""
        read, account = self._read, self.unchecked
        self._read, self.unchecked = [], left_out.LeftOut()
        audit.count_losses(source, [scenario for _, scenario in read], account)
        account.accounted_for.clear()  # so that a large export need not stay in memory
        self.left_out.merge(account)
        loss = clean_text(account.warning("this conversation" if len(read) == 1 else self.name))
        for draft, scenario in read:
            warnings = (loss, *scenario.warnings, *audit.signs_of_misreading(scenario))
            self._keep(draft, scenario.model_copy(update={"warnings": tuple(filter(None, warnings))}))

    def _keep(self, draft: Draft, scenario: Scenario) -> None:
        self.formats[draft.format] = None
        if self.scenarios and not self.is_declared and _continues(scenario, self.scenarios[-1]):
            self.left_out.count(left_out.REPEATS, len(self.scenarios.pop().turns))
        (self.subagents if draft.is_subagent else self.scenarios).append(scenario)
        if draft.people:
            self.choices.speakers = list(dict.fromkeys(draft.people + self.choices.speakers))
            self.choices.taken = replace(self.choices.taken, user=draft.user)


def _continues(later: Scenario, earlier: Scenario) -> bool:
    """Tell whether one holds all of the other, as when a program appends its whole history after each turn."""
    turns, before = later.turns, earlier.turns
    return len(turns) > len(before) and turns[: len(before)] == before and later.instructions == earlier.instructions
