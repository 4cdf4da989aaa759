"""From a sweep to a decision: the cheapest change that meets the requirements and holds up, or none."""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import add

from memlab.base.formatting import percent
from memlab.lab.bills.bill_check import BillCheck, replay_gap
from memlab.lab.bills.costs import Setup
from memlab.lab.play.estimate import from_rehearsal
from memlab.lab.recommend import levers
from memlab.lab.recommend.setups import AGENTS_COMPACTION, FULL, best_of_each, cheapest, most_faithful
from memlab.lab.recommend.sweep import Sweep
from memlab.lab.recommend.traffic import enough
from memlab.lab.results.totals import LEAST_SAVING, Total, totals
from memlab.models.estimate import Estimate


@dataclass(frozen=True, eq=False)
class Finalist:
    """A strategy at its best, on each part of the conversations."""

    chosen_on: Total
    held_out: Total | None
    overall: Total

    @property
    def setup(self) -> Setup:
        return self.overall.setup


class Advice:
    """The choice that a sweep leads to. The held-out conversations can reject it, but never choose another."""

    def __init__(self, sweep: Sweep) -> None:
        """The sweep must have played its baseline."""
        self.sweep, self.traffic, self.required = sweep, sweep.traffic, sweep.goal.required
        self.tried = totals(sweep.results(self.traffic.choosing))
        """Every setup that was played, on the conversations that the choice is made on."""
        best = [t for t in best_of_each(self.tried, self.required) if sweep.is_played(t.setup, self.traffic.everything)]
        setups = [total.setup for total in best]
        self.results = sweep.results(self.traffic.everything, setups)
        overall = {total.setup: total for total in totals(self.results)}
        rest = totals(sweep.results(self.traffic.held_out, setups)) if self.traffic.held_out else []
        held_out = {total.setup: total for total in rest}
        finalists = [Finalist(t, held_out.get(t.setup), overall[t.setup]) for t in best if t.setup in overall]
        self.baseline = finalists[0]
        self.finalists = sorted(finalists, key=self._place)
        self.has_enough = enough([row.scored.probe for row in self.baseline.chosen_on.deciding])
        self.chosen = self._choose() if self.has_enough else None
        """The setup that won on the first part, which may be the baseline."""

    @cached_property
    def least_saving(self) -> float:
        """Give the share that a change to a running agent must save, which is what the replay may be wrong by."""
        if not (self.traffic.acts or self.traffic.has_usage):
            return 0
        return LEAST_SAVING + replay_gap([BillCheck(bill) for bill in self.results.bills if bill])

    @property
    def winner(self) -> Finalist | None:
        """Give the chosen setup if the held-out conversations, where there are any, confirm it."""
        return self.chosen if self.chosen and self.holds_up(self.chosen) else None

    @property
    def change(self) -> Finalist | None:
        """Give the winner, unless that is what the agent does today."""
        is_today = self.winner is self.baseline and (
            self.baseline.overall.is_as_logged or self.baseline.setup.name == FULL
        )
        return None if is_today else self.winner

    @property
    def today_will_do(self) -> bool:
        return self.has_enough and self.qualifies(self.baseline)

    @cached_property
    def undecided(self) -> list[Total]:
        """List the cheaper setups that fell short with extractive upkeep, which a real model may lift."""
        required = self.required
        to_beat = self.chosen.chosen_on.expense * (1 - self.least_saving) if self.chosen else float("inf")
        short = [t for t in self.tried if not (required.obstacle(t) or required.reached_by(t))]
        cheaper = [total for total in short if total.extractive and total.expense < to_beat and self.has_enough]
        doing_well = {finalist.setup.name for finalist in self.finalists if self.qualifies(finalist)}
        names = dict.fromkeys(total.name for total in cheaper if total.name not in doing_well)
        return [min((total for total in cheaper if total.name == name), key=most_faithful) for name in names]

    @property
    def retrials(self) -> list[Setup]:
        """List what to play again with a real model. The baseline and the winner go too, to be measured alike."""
        others = [total.setup for total in self.undecided] + ([self.winner.setup] if self.winner else [])
        return list(dict.fromkeys([self.baseline.setup, *(setup for setup in others if not setup.cache_minutes)]))

    def retrial_estimate(self, model: str) -> Estimate:
        """Estimate the retrials with `model` doing the upkeep, and answering unless there are needs."""
        results = self.sweep.results(self.traffic.choosing, self.retrials)
        asks = not any(probe.need for probe in self.traffic.probes)
        estimates = []
        for play in (play for plays in results.plays.values() for play in plays):
            alone = play.record.model_copy(update={"results": [play.result]})
            estimates.append(from_rehearsal(alone, alone.settings.model_copy(update={"answers": asks}), model))
        steps = self.traffic.steps
        return reduce(add, estimates).times(sum(steps) / sum(steps[number] for number in self.traffic.choosing))

    @cached_property
    def product(self) -> str:
        """Name the product that wrote the logs, if its own settings were tried. Only those can then be chosen."""
        tried_its_settings = any(setup.name == AGENTS_COMPACTION for setup in self.sweep.setups)
        return levers.product_of(self.traffic) if tried_its_settings else ""

    def can_use(self, total: Total) -> bool:
        is_today = total.setup == self.baseline.setup
        return is_today or not self.product or levers.real_setting(total, self.traffic) is not None

    def qualifies(self, finalist: Finalist) -> bool:
        """Say whether it meets the requirements, and is worth the change, where the choice is made."""
        return self._passes(finalist.chosen_on)

    def holds_up(self, finalist: Finalist) -> bool:
        return finalist.held_out is None or self._passes(finalist.held_out)

    def why(self, finalist: Finalist) -> str:
        """Give the verdict on one strategy in a few words."""
        own = finalist.chosen_on
        if not self.has_enough:
            return "Too few probes to tell."
        if obstacle := self.required.obstacle(own):
            return obstacle
        if finalist is self.baseline and self.today_will_do:
            return "Today."
        if not self.qualifies(finalist):
            if any(total.name == own.name for total in self.undecided):
                return "Undecided: its upkeep was extractive."
            if self.required.reached_by(own):
                return "Saves too little."
            return (
                "Loses too much." if self.required.fidelity is None else f"Short of {percent(self.required.fidelity)}."
            )
        if not self.holds_up(finalist):
            return "Not confirmed on the held-out half."
        if not self.can_use(finalist.overall):
            return "Will do, in an agent loop of your own."
        return "Recommended." if finalist is self.winner else "Will also do."

    def _passes(self, total: Total) -> bool:
        if not self.required.met_by(total):
            return False
        must_change = not self.required.met_by(total.baseline)
        return total is total.baseline or must_change or total.saving() > self.least_saving + 1e-9

    def _choose(self) -> Finalist | None:
        """Take the cheapest, but prefer a setting that the agent already has unless the library is clearly better."""
        by_cost = sorted(self.finalists, key=lambda finalist: cheapest(finalist.chosen_on))
        passing = [finalist for finalist in by_cost if self.qualifies(finalist) and self.can_use(finalist.overall)]
        for finalist in passing:
            saves_less_by = passing[0].chosen_on.saving() - finalist.chosen_on.saving()
            if saves_less_by <= LEAST_SAVING and levers.real_setting(finalist.overall, self.traffic):
                return finalist
        return passing[0] if passing else None

    def _place(self, finalist: Finalist) -> tuple[float, ...]:
        """Put first those that meet the requirements, by cost; then the nearest misses; then those ruled out."""
        own = finalist.chosen_on
        if self.required.obstacle(own):
            return 2, *most_faithful(own)
        return (0, *cheapest(own)) if self.required.reached_by(own) else (1, *most_faithful(own))
