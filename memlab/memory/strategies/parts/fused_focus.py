"""What an agent is at, and so how likely it is to use each value and block of lines again. Weights are log odds."""

from collections import Counter
from collections.abc import Collection, Sequence
from math import exp, log

from memlab.conversation.steps import Situation
from memlab.memory.store.call_parts import CODE
from memlab.memory.store.work_log import Kind, LogEntry, Part, WorkLog, values_in, words_in

STEPS_IN_VIEW = 60
"""Of older steps, only calls about a value that is still in use are looked at."""
HALF_AT = 3
"""After so many steps a use counts half."""

USED: dict[Kind, float] = {"argument": 1.5, "user": 1.4, "reply": 0}
"""For a value that was lately passed to a tool, or said by the user."""
IS_CODE, COMPANY, REPEATED, VALUE_AGE = 1.0, 1.9, 0.6, 0.3
"""For being an identifier, for a record whose other values are in use, for turning up often, and against its age."""
VALUES_NEEDED = 1.5
"""The chances of all values add up to about this, however many there are."""

TEXT, TEXT_AGE, WORDS = -4.0, 0.8, 0.6
"""For a block of lines or the user's sentence: to begin with, against its age, and for words of the message."""
THING, IN_USE = 1.5, 2.0
"""For a call about a thing, such as a file, and for that thing being in use."""
NAMED = 1.5
"""For all of a call whose subject the user's message, or for a block also the newest call, names."""
ONE_LINE = -4
"""For a field or a single line, which is seldom wanted for more than its values."""
BLOCK_TOKENS = 50
_MOST_USES, _LONGEST_CALL = 1.5, 300


class Focus:
    """Weighs the work so far for the situation that a context is wanted for."""

    def __init__(self, work: WorkLog, situation: Situation) -> None:
        now = len(work.steps)
        self._now, self._things, self._words = now, work.things, words_in(situation.text)
        self._heat: dict[str, float] = {}
        """1 for a value that is in use just now, fading with the steps since."""
        self._uses: dict[Kind, dict[str, float]] = {kind: {} for kind in USED}
        self._ages: dict[str, int] = {}
        self._entries: Counter[str] = Counter()
        in_view = [entry for step in work.steps[max(now - STEPS_IN_VIEW, 0) :] for entry in step]
        for entry in in_view:
            for kind, values in entry.values.items():
                self._note(kind, values, now - entry.step)
            self._note("argument", entry.subjects, now - entry.step)
            self._entries.update(set().union(*entry.values.values()))
        call_lines = situation.step.call_lines if situation.step else []
        calls = " ".join(call.rstrip()[:_LONGEST_CALL] for call in call_lines)
        self._told, self._passed = values_in(situation.said), values_in(calls)
        self._note("user", self._told, 0)
        self._note("argument", self._passed, 0)
        older = (entry for value in self._heat for entry in work.about.get(value, [])[-STEPS_IN_VIEW:])
        current = {entry for entry in (*in_view, *older) if not entry.superseded}
        self.entries = sorted(current, key=lambda s: (-self._odds(s), -s.step, work.steps[s.step].index(s)))
        """The likeliest first, without the calls that have been made again since."""

    def value_chances(self, parts: Sequence[Part], known: Collection[str]) -> dict[str, float]:
        company: dict[str, float] = {}
        for record in (part.record for part in parts if part is part.record[-1]):
            values = sorted({value for part in record for value in part.values})
            heat = sum(self._heat.get(value, 0) for value in values)
            named = NAMED * bool(record[0].entry.subjects & self._told)
            for value in (value for value in values if value not in known):
                others = (heat - self._heat.get(value, 0)) / max(len(values) - 1, 1)
                company[value] = max(company.get(value, 0), COMPANY * others + named)
        weights = {value: exp(self._value_odds(value) + odds) for value, odds in company.items()}
        scale = VALUES_NEEDED / (sum(weights.values()) or 1)
        return {value: 1 - exp(-weight * scale) for value, weight in weights.items()}

    def text_chances(self, parts: Sequence[Part]) -> dict[Part, float]:
        shared = {part: sorted(part.words & self._words) for part in parts}
        holders = Counter(word for words in shared.values() for word in words)
        of_entry = {entry: self._odds(entry) for entry in {part.entry for part in parts}}
        chances = {}
        for part, words in shared.items():
            match = log(1 + sum(log((len(parts) + 1) / holders[word]) for word in words))
            odds = of_entry[part.entry] + WORDS * match + ONE_LINE * (len(part.lines) < 2 and part.kind != "user")
            chances[part] = part.tokens / BLOCK_TOKENS / (1 + exp(-odds))
        return chances

    def _note(self, kind: Kind, values: Collection[str], age: int) -> None:
        self._ages |= dict.fromkeys(values, age)
        if (uses := self._uses.get(kind)) is not None:
            for value in values:
                self._heat[value] = 1 / (1 + age / HALF_AT)
                uses[value] = min(uses.get(value, 0) + self._heat[value], _MOST_USES)

    def _odds(self, entry: LogEntry) -> float:
        odds = TEXT - TEXT_AGE * log(1 + self._now - entry.step)
        things = entry.subjects & self._things
        if things:
            odds += THING + IN_USE * max(self._heat.get(value, 0) for value in things)
            odds += NAMED * bool(things & (self._told | self._passed))
        return odds

    def _value_odds(self, value: str) -> float:
        odds = sum(weight * self._uses[kind].get(value, 0) for kind, weight in USED.items())
        odds += IS_CODE * bool(CODE.search(value)) + REPEATED * log(1 + self._entries[value])
        return odds - VALUE_AGE * log(1 + self._ages.get(value, STEPS_IN_VIEW))
