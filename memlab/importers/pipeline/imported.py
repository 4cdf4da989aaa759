"""What an import can be told, and what it gives: conversations to list, pick from, or join."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from memlab.base.errors import MemlabError
from memlab.base.formatting import counted
from memlab.conversation.scenario import PARTS, Probe, Scenario, Session, Speakers, split_evidence

# The ways forward that a page offers as pickers, and the command line as flags.
NAME_FIELDS = "Choose the fields that hold the messages."
CHOOSE_USER = "Choose whose memory it is."
TURN_ROUND = "If it is, choose to read it newest first."


@dataclass(frozen=True)
class Layout:
    """How to read a file. What is left empty is guessed."""

    records: str = ""
    """The key of the list that holds the messages."""
    speaker: str = ""
    text: str = ""
    sides: tuple[str, ...] = ()
    """The user's field and the assistant's, where a record holds both."""
    time: str = ""
    user: str = ""
    """Whose memory it is, of those who speak."""
    newest_first: bool = False

    @property
    def names_fields(self) -> bool:
        return bool(self.records or self.speaker or self.text or self.sides or self.time)

    def __str__(self) -> str:
        if self.sides:
            return f"{self.sides[0]!r} as the user and {self.sides[1]!r} as the assistant"
        return f"{self.speaker!r} as the speaker and {self.text!r} as the text"


@dataclass
class Choices:
    """What the user may choose from in one file, and what was taken."""

    taken: Layout = Layout()
    lists: list[str] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)


class NoConversation(MemlabError):
    """A file holds no conversation. In a zip or a folder it is passed over. Alone, the user may name its fields."""

    def __init__(self, message: str, choices: Choices) -> None:
        super().__init__(message)
        self.choices = choices


class ListedConversation(NamedTuple):
    number: int
    title: str
    date: datetime | None
    turns: int


@dataclass(frozen=True)
class Imported:
    name: str
    format: str
    scenarios: list[Scenario]
    """The conversations that are not empty, in file order. There is at least one."""
    skipped: list[str]
    """What was left out, how much, and why."""
    warnings: list[str] = field(default_factory=list)
    """What must not be missed: much was lost, or the reading is a guess. Each scenario carries its own."""
    used: dict[str, float] = field(default_factory=dict)
    """The share of the `messages` and of the `text` that was understood."""
    choices: Choices = field(default_factory=Choices)

    def listing(self) -> list[ListedConversation]:
        return [
            ListedConversation(number, scenario.title, _start(scenario), len(scenario.turns))
            for number, scenario in enumerate(self.scenarios, 1)
        ]

    def pick(self, number: int | None = None) -> Scenario:
        """Give conversation `number`, counted from 1. With None, give the only one."""
        count = len(self.scenarios)
        if number is None and count == 1:
            return self.scenarios[0]
        if number is not None and 1 <= number <= count:
            return self.scenarios[number - 1]
        missing = "" if number is None else f", so there is no conversation {number}"
        raise MemlabError(
            f"{self.name} holds {counted(count, 'conversation')}{missing}. "
            f"Choose one with --conversation N, from 1 to {count}; `memlab import FILE` lists them."
        )


def join(scenarios: Sequence[Scenario]) -> Scenario:
    """Make several conversations the sessions of one scenario, in date order. Undated ones come last."""
    if not scenarios:
        raise MemlabError("There is nothing to join. Choose at least one conversation.")
    if len(scenarios) == 1:
        return scenarios[0]
    scenarios = sorted(scenarios, key=lambda scenario: _start(scenario) or datetime.max)
    new_ids: list[dict[str, str]] = [{} for _ in scenarios]
    sessions, count = [], 0
    for owner, session in _in_date_order(scenarios):
        turns = tuple(turn.model_copy(update={"id": f"t{n}"}) for n, turn in enumerate(session.turns, count + 1))
        new_ids[owner].update((old.id, new.id) for old, new in zip(session.turns, turns, strict=True))
        sessions.append(session.model_copy(update={"turns": turns}))
        count += len(turns)
    speakers = {scenario.speakers for scenario in scenarios}
    return scenarios[0].changed(
        title=f"{scenarios[0].title} and {len(scenarios) - 1:,} more",
        description=f"{len(scenarios):,} conversations, joined in date order.",
        instructions=next((scenario.instructions for scenario in scenarios if scenario.instructions), ""),
        speakers=speakers.pop() if len(speakers) == 1 else Speakers(),
        tool_definitions=list({tool.name: tool for each in scenarios for tool in each.tool_definitions}.values()),
        warnings=list(dict.fromkeys(warning for scenario in scenarios for warning in scenario.warnings)),
        sessions=sessions,
        probes=[
            _moved(probe, ids) for scenario, ids in zip(scenarios, new_ids, strict=True) for probe in scenario.probes
        ],
    )


def _start(scenario: Scenario) -> datetime | None:
    return next((session.date for session in scenario.sessions if session.date), None)


def _in_date_order(scenarios: Sequence[Scenario]) -> list[tuple[int, Session]]:
    """Conversations that overlap are interleaved, so the clock never runs back; each keeps its own order."""
    dated = []
    for owner, scenario in enumerate(scenarios):
        clock = _start(scenario) or datetime.max
        for session in scenario.sessions:
            clock = max(clock, session.date or clock)
            dated.append((clock, owner, session))
    return [(owner, session) for _, owner, session in sorted(dated, key=lambda entry: entry[0])]


def _moved(probe: Probe, ids: dict[str, str]) -> Probe:
    evidence = []
    for reference in probe.evidence:
        turn_id, parts = split_evidence(reference)
        evidence.append(ids[turn_id] + ("" if parts == PARTS else f".{parts[0]}"))
    # "After the last turn" goes on meaning the last turn of the probe's own conversation.
    after = ids.get(probe.after or next(reversed(ids)), probe.after)
    need = probe.need and probe.need.model_copy(update={"turn": ids[probe.need.turn]})
    return probe.model_copy(update={"id": "", "need": need, "evidence": tuple(evidence), "after": after})
