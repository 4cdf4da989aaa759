"""The conversations that a verdict is for: a part to choose on, and the rest to check the choice."""

import random
from collections.abc import Iterable, Sequence
from functools import cached_property

from memlab.base.errors import MemlabError
from memlab.base.formatting import counted
from memlab.conversation.context import exchanges_of, history_tokens
from memlab.conversation.scenario import Probe, Scenario
from memlab.conversation.steps import steps_of
from memlab.lab.bills.log_bill import Bill, bill_of, has_usage
from memlab.lab.bills.pricing import Pricing
from memlab.lab.play.kinds_of_log import acts, has_tool_loops
from memlab.lab.probes.generated import with_probes_each
from memlab.lab.results.totals import leading
from memlab.models.tokens import TokenCounter

LADDER = (30, 60, 125, 250, 500, 1000, 2000, 4000, 8000, 16_000, 32_000, 64_000, 128_000, 256_000, 512_000)
USUAL_BUDGETS, MOST_BUDGETS, SMALLEST_EXTRA_BUDGET = 5, 7, 250
LEAST_PROBES, LEAST_WRITTEN_PROBES = 10, 5
"""Fewer give no verdict. A question that someone wrote is known to matter, so fewer of those will do."""
LEAST_SAMPLED, MOST_SAMPLED = 6, 60
MOST_TOKENS, MOST_TOKENS_OF_AGENTS = 500_000, 3_000_000
"""How much is played. Fewer strategies are tried on an agent's log, and little of it is embedded."""
_CAPS, _CUT_BY_A_CAP = (16_000, 8000, 4000, 2000, 1000), 0.15


class Traffic:
    def __init__(self, scenarios: Sequence[Scenario], name: str = "", format: str = "") -> None:
        """`format` is the importer's name for the logs, which tells whose settings can be changed."""
        self.name, self.offered, self.format = name or scenarios[0].title, len(scenarios), format
        self.acts = acts(scenarios)
        self._count = TokenCounter()
        sample = self._sample(scenarios)
        self.lengths = sorted(sample.values())
        """The tokens of each conversation."""
        self.scenarios = with_probes_each([scenarios[number] for number in sorted(sample, key=sample.__getitem__)])
        """From the shortest to the longest."""
        self.probes = [probe for scenario in self.scenarios for probe in scenario.probes]
        self.everything = range(len(self.scenarios))
        if not self.scored(self.everything):
            raise MemlabError(
                f"Not enough to recommend: {self.name} has no probe with an answer, and none could be made. "
                "Write some, or give longer conversations."
            )
        # Every other one, so that both parts have short and long conversations.
        self.choosing, self.held_out = self.everything[::2], self.everything[1::2]
        if not (enough(self.scored(self.choosing)) and enough(self.scored(self.held_out))):
            self.choosing, self.held_out = self.everything, range(0)

    def scored(self, part: Iterable[int]) -> list[Probe]:
        leads = leading(self.probes)
        return [probe for number in part for probe in self.scenarios[number].probes if leads(probe)]

    def usual_limit(self, pricing: Pricing) -> int | None:
        """Give the longest prompt that the priced models take."""
        limits = [pricing.input_limit(bill) for bill in self.bills]
        return None if None in limits else max(filter(None, limits))

    @cached_property
    def bills(self) -> list[Bill | None]:
        return [bill_of(scenario, self._count) for scenario in self.scenarios]

    @cached_property
    def has_usage(self) -> bool:
        return any(map(has_usage, self.scenarios))

    @cached_property
    def steps(self) -> list[int]:
        """Count the steps of each conversation, which is what playing it takes."""
        return [sum(len(steps_of(turn)) for turn in exchanges_of(scenario)) for scenario in self.scenarios]

    @property
    def budgets(self) -> list[int]:
        """List the largest rungs that leave something out of at least a tenth of the conversations."""
        longest = self.lengths[len(self.lengths) * 9 // 10]
        below = [budget for budget in LADDER if budget < longest]
        usual = below[-USUAL_BUDGETS:]
        rungs = [budget for budget in below[-MOST_BUDGETS:] if budget in usual or budget >= SMALLEST_EXTRA_BUDGET]
        # An agent loses little only near its full size, so there it gets sizes between the rungs too.
        between = [rung * 3 // 2 for rung in rungs[-3:] if self.acts and rung > SMALLEST_EXTRA_BUDGET]
        return sorted([*rungs, *(size for size in between if size < longest)])

    @cached_property
    def tool_output_cap(self) -> int | None:
        """Give the largest cap on a tool's result that would cut a fair share of all results, if there is one."""
        turns = (turn for number in self.choosing for turn in self.scenarios[number].turns)
        sizes = [self._count(call.result) for turn in turns for call in turn.tools]
        enough_cut = (cap for cap in _CAPS if sum(max(size - cap, 0) for size in sizes) > _CUT_BY_A_CAP * sum(sizes))
        return next(enough_cut, None)

    @cached_property
    def has_tool_loops(self) -> bool:
        return has_tool_loops(self.scenarios)

    @property
    def size(self) -> str:
        played = len(self.scenarios)
        if played < self.offered:
            return f"a seeded sample of {played:,} of {counted(self.offered, 'conversation')}"
        return counted(played, "conversation") if played > 1 else counted(len(self.scenarios[0].turns), "turn")

    def _sample(self, scenarios: Sequence[Scenario]) -> dict[int, int]:
        """Draw as many conversations as can be played in minutes, and give the tokens of each by its number."""
        found: dict[int, int] = {}
        most = MOST_TOKENS_OF_AGENTS if self.acts else MOST_TOKENS
        for number in random.Random(0).sample(range(len(scenarios)), min(len(scenarios), MOST_SAMPLED)):
            if len(found) < LEAST_SAMPLED or sum(found.values()) < most:
                found[number] = history_tokens(exchanges_of(scenarios[number]), self._count)
        return dict(sorted(found.items()))


def enough(probes: Sequence[Probe]) -> bool:
    written = sum(not (probe.need or probe.generated) for probe in probes)
    return len(probes) >= LEAST_PROBES or written >= LEAST_WRITTEN_PROBES
