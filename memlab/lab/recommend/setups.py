"""Which setups to try, what a setup must meet to be recommended, and which of a strategy's setups is its best."""

from collections.abc import Sequence
from dataclasses import dataclass

from memlab.base.formatting import percent
from memlab.lab.bills.costs import Setup
from memlab.lab.play.kinds_of_log import suitable_names
from memlab.lab.play.record import AS_LOGGED
from memlab.lab.recommend.traffic import Traffic
from memlab.lab.results.problems import NOT_RANKED
from memlab.lab.results.totals import MOST_LOSS, Total
from memlab.memory.strategies.parts.catalogue import parse_spec, spec_text, strategies

FULL, AGENTS_COMPACTION = "full", "compact:whole=true"
USUAL_FIDELITY = 0.8


@dataclass(frozen=True)
class Requirements:
    fidelity: float | None = USUAL_FIDELITY
    """The least share of probes. With None, a setup may lose at most `most_loss` against the baseline."""
    context_limit: int | None = None
    survives_restart: bool = False
    most_loss: float = MOST_LOSS

    def __str__(self) -> str:
        parts = [f"prompts within {self.context_limit:,} tokens"] if self.context_limit else []
        parts += ["surviving a restart"] if self.survives_restart else []
        return f"Required: {'; '.join([self.about_fidelity, *parts])}."

    @property
    def about_fidelity(self) -> str:
        if self.fidelity is None:
            return f"at most {100 * self.most_loss:g}% of actions, instructions or needs lost against today"
        return f"{percent(self.fidelity)} of the probes"

    def reached_by(self, total: Total) -> bool:
        if self.fidelity is None:
            return total.headline.total > 0 and total.loses_at_most(self.most_loss)
        return total.headline.total > 0 and total.fidelity >= self.fidelity - 1e-9

    def obstacle(self, total: Total) -> str:
        """Say what rules it out whatever its fidelity."""
        if not total.ranked:
            return f"It is {NOT_RANKED}: English rules wrote its memory."
        if self.survives_restart and not total.result.survives_restart:
            return "It does not survive a restart."
        if self.context_limit and total.longest_prompt > self.context_limit:
            return f"Its longest prompt, {total.longest_prompt:,} tokens, is over the limit."
        if total.upkeep_unknown:
            return "Its upkeep is unknown, so its cost is too."
        return ""

    def met_by(self, total: Total) -> bool:
        return self.reached_by(total) and not self.obstacle(total)


def usual_fidelity(traffic: Traffic) -> float | None:
    """Give the share of probes that a chat must deliver. An agent has none, and is held to what it has today."""
    return None if traffic.acts else USUAL_FIDELITY


def usual_names(traffic: Traffic) -> list[str]:
    """List the strategies to try, first those that stand for settings which agents already have.

    An agent that acts needs exact values, so extracting facts from its log cannot pay.
    """
    if not traffic.acts:
        return list(strategies())
    levers = [AGENTS_COMPACTION]
    if cap := traffic.tool_output_cap:
        levers.append(f"{AGENTS_COMPACTION},cap={cap}")
    return [*levers, *(name for name in suitable_names(traffic.scenarios) if name != FULL)]


def plan(
    traffic: Traffic, names: Sequence[str] | None, budgets: Sequence[int], survive_restart: bool = False
) -> list[Setup]:
    """List the baseline first, and then each strategy with its own options and at each budget.

    Without `names` it takes the usual ones, and for an agent only at the budgets, as their own sizes are for chats.
    """
    setups = [Setup(AS_LOGGED if traffic.has_usage else _variants(FULL, survive_restart, False)[0])]
    sizes = list(budgets) if budgets and traffic.acts and not names else [None, *budgets]
    for given in names or usual_names(traffic):
        for name in _variants(given, survive_restart, traffic.has_tool_loops):
            setups += [Setup(name, size) for size in ([None] if parse_spec(name).strategy.ignores_budget else sizes)]
    return list(dict.fromkeys(setups))


def _variants(name: str, survive_restart: bool, loops: bool) -> list[str]:
    """Add `persist` where it is needed to survive a restart, and try `steps` too where the log has tool loops."""
    spec = parse_spec(name)
    strategy, chosen = spec.strategy, spec.chosen
    loses_its_turns = not strategy.survives_restart or strategy.wraps_another
    variants = [{"persist": True} if survive_restart and loses_its_turns and "persist" not in chosen else {}]
    if loops and not (spec.options.steps or "steps" in chosen or strategy.ignores_budget):
        variants.append(variants[0] | {"steps": True})
    return [spec_text(strategy.id, chosen | added) if added else name for added in variants]


def cheapest(total: Total) -> tuple[float, float, int, int]:
    """Order by expense. Among equals, prefer fewer options, and then a budget, which bounds a longer conversation."""
    return round(total.expense, 12), -total.fidelity, len(total.name), total.setup.budget is None


def most_faithful(total: Total) -> tuple[float, ...]:
    return -total.fidelity, *cheapest(total)


def best_of_each(found: Sequence[Total], required: Requirements) -> list[Total]:
    """Give each strategy's cheapest setup that meets the requirements, or else the one that comes nearest."""
    groups: dict[tuple[str, int | None], list[Total]] = {}
    for total in found:
        groups.setdefault((total.name, total.setup.cache_minutes), []).append(total)
    return [_best(own, required) for own in groups.values()]


def _best(own: Sequence[Total], required: Requirements) -> Total:
    allowed = [total for total in own if not required.obstacle(total)]
    if not allowed:
        return min(own, key=most_faithful if own[0].upkeep_unknown else lambda total: (total.longest_prompt,))
    meeting = [total for total in allowed if required.reached_by(total)]
    return min(meeting, key=cheapest) if meeting else min(allowed, key=most_faithful)
