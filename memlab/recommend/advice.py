"""From a sweep to a decision: the cheapest setup that meets the needs, and why the others do not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

from memlab.formatting import counted, listed, money, percent
from memlab.lab.estimate import from_rehearsal
from memlab.lab.standings import headline_measure
from memlab.models.estimate import Estimate
from memlab.recommend.sweep import REFERENCE, Point, Trial, by_strategy
from memlab.statistics import Paired
from memlab.upkeep.protocol import EXTRACTIVE


@dataclass(frozen=True)
class Needs:
    fidelity: float = 0.8
    """The least share of probes."""
    context_limit: int | None = None
    survives_restart: bool = False

    def reached_by(self, point: Point) -> bool:
        return point.standing.headline.total > 0 and point.fidelity >= self.fidelity - 1e-9

    def obstacle(self, point: Point) -> str:
        """What rules it out whatever its fidelity."""
        if self.survives_restart and not point.result.survives_restart:
            return "It does not survive a restart."
        if self.context_limit and point.longest_prompt > self.context_limit:
            return f"Its longest prompt, {point.longest_prompt:,} tokens, is over the limit."
        return ""


@dataclass(frozen=True)
class Verdict:
    point: Point
    """The setup that does best for one strategy."""
    why: str


@dataclass(frozen=True)
class Recommendation:
    needs: Needs
    winner: Point | None
    reasons: list[str]
    verdicts: list[Verdict]
    """One for each strategy, the winner's first."""
    undecided: list[Point]
    """Cheaper than the winner, and short of the fidelity with extractive upkeep. A real model may lift them."""

    @property
    def headline(self) -> str:
        if self.winner:
            return f"Use {self.winner.setup}."
        return "Nothing has met these needs yet." if self.undecided else "Nothing that was tried meets these needs."

    @property
    def retrials(self) -> list[Point]:
        """The winner goes too, so that all are measured by the same model's answers."""
        return [*self.undecided, *filter(None, [self.winner])] if self.undecided else []


def recommend(points: Sequence[Point], needs: Needs) -> Recommendation:
    allowed = [point for point in points if not needs.obstacle(point)]
    winner = min(filter(needs.reached_by, allowed), key=_cheapest, default=None)
    doubtful = [p for p in allowed if _extractive(p) and not needs.reached_by(p) and _undercuts(p, winner)]
    undecided = [min(found, key=_most_faithful) for found in by_strategy(doubtful).values()]
    verdicts = [_verdict(found, needs, winner, undecided) for found in by_strategy(points).values()]
    verdicts.sort(key=lambda v: _place(v.point, needs))
    reasons = _reasons_for(winner, points, allowed, needs) if winner else _reasons_against(points, allowed, needs)
    if undecided:
        reasons.append(
            f"Not ruled out: {listed(point.name for point in undecided)} fell short with extractive upkeep, "
            "and may do better with a real model."
        )
    return Recommendation(needs, winner, reasons, verdicts, undecided)


def verdict_rows(advice: Recommendation) -> list[dict[str, str]]:
    return [
        {
            "strategy": verdict.point.name,
            "setup": _options(verdict.point),
            f"{headline_measure(verdict.point.record)} (95%)": score(verdict.point),
            "cost": price_tag(verdict.point),
            "verdict": verdict.why,
        }
        for verdict in advice.verdicts
    ]


def trials_of(points: Sequence[Point]) -> list[Trial]:
    return [Trial(point.name, point.result.name, point.budget) for point in points]


def rerun_estimate(points: Sequence[Point], model: str) -> Estimate:
    """What these setups would cost with `model` doing the upkeep and answering the probes."""
    estimates = []
    for point in points:
        alone = point.record.model_copy(update={"results": [point.result]})
        estimates.append(from_rehearsal(alone, alone.settings.model_copy(update={"answers": True}), model))
    return reduce(add, estimates)


def code_for(point: Point, needs: Needs) -> str:
    """The lines that give one's own agent this setup."""
    arguments = [repr(point.name).replace("'", '"')]
    arguments += ['folder="memory"'] * needs.survives_restart + [f"budget={point.budget}"] * bool(point.budget)
    return (
        "import memlab\nfrom pydantic_ai import Agent\n\n"
        f"memory = memlab.AgentMemory({', '.join(arguments)})\n"
        'agent = Agent("anthropic:claude-haiku-4-5", capabilities=[memory])\n'
        'print(agent.run_sync("Hello!", user_id="dana").output)'
    )


def score(point: Point) -> str:
    return ("≥ " if point.lower_bound else "") + point.standing.headline.in_full()


def price_tag(point: Point) -> str:
    return f"{point.size:,.0f} tokens" if point.cost is None else money(point.cost)


def _options(point: Point) -> str:
    added = ["persist"] * (point.result.name != point.name)
    return ", ".join([f"budget {point.budget:,}" if point.budget else "no budget", *added])


def _cheapest(point: Point) -> tuple[float, float, int, int]:
    # Among equals, fewer options and then a budget, which keeps the cost bounded in a longer conversation.
    return point.size, -point.fidelity, len(point.result.name), point.budget is None


def _most_faithful(point: Point) -> tuple[float, ...]:
    return -point.fidelity, *_cheapest(point)


def _place(point: Point, needs: Needs) -> tuple[float, ...]:
    """Those that meet the needs, cheapest first; then the nearest misses; then those that are ruled out."""
    if needs.obstacle(point):
        return 2, *_most_faithful(point)
    return (0, *_cheapest(point)) if needs.reached_by(point) else (1, *_most_faithful(point))


def _extractive(point: Point) -> bool:
    return point.result.upkeep == EXTRACTIVE and bool(point.standing.upkeep_tokens)


def _undercuts(point: Point, winner: Point | None) -> bool:
    return winner is None or point.size < winner.size


def _verdict(own: list[Point], needs: Needs, winner: Point | None, undecided: list[Point]) -> Verdict:
    allowed = [point for point in own if not needs.obstacle(point)]
    if not allowed:
        smallest = min(own, key=lambda point: point.longest_prompt)
        return Verdict(smallest, needs.obstacle(smallest))
    meeting = min(filter(needs.reached_by, allowed), key=_cheapest, default=None)
    if meeting and meeting is winner:
        return Verdict(meeting, "Recommended.")
    if doubtful := next((point for point in undecided if point.name == own[0].name), None):
        return Verdict(doubtful, "Undecided: its upkeep was extractive.")
    if meeting and winner:
        return Verdict(meeting, f"Meets the needs, for {_times(meeting, winner)}.")
    best = min(allowed, key=_most_faithful)
    if _extractive(best):
        return Verdict(best, "Costs more than the winner in every setup.")
    return Verdict(best, f"Short of {percent(needs.fidelity)} in every setup that fits.")


def _times(point: Point, base: Point) -> str:
    ratio = point.size / (base.size or 1)
    if point.size == base.size:
        return "the same cost"
    return f"{ratio:.1f} times the cost" if ratio >= 1.5 else f"{max(ratio - 1, 0.01):.0%} more"


def _reasons_for(winner: Point, points: Sequence[Point], allowed: list[Point], needs: Needs) -> list[str]:
    verb, share = headline_measure(winner.record), winner.standing.headline
    meeting = sum(needs.reached_by(point) for point in allowed)
    rank = "the cheapest" if winner.cost is not None else "the smallest"
    reasons = [
        f"It {verb} {share} probes, for {price_tag(winner)} a conversation: "
        + (f"{rank} of the {meeting} setups that meet" if meeting > 1 else "the only setup that meets")
        + f" your needs, of {len(points)} tried."
    ]
    full = next((point for point in points if point.name == REFERENCE), None)
    if full and full.size > winner.size:
        reasons[0] += f" That is {1 - winner.size / full.size:.0%} less than the full history ({price_tag(full)})."
    kept = []
    if needs.survives_restart:
        how = "persist=true saves its turns" if winner.result.options.get("persist") else "It keeps its own store"
        tested = "" if winner.record.restarts else ", though this conversation has none to test it"
        kept.append(f"{how}, so it survives a restart{tested}.")
    if needs.context_limit:
        kept.append(f"Its longest prompt is {winner.longest_prompt:,} tokens, of {needs.context_limit:,} allowed.")
    reasons += [" ".join(kept)] if kept else []
    if better := [point for point in allowed if point.fidelity > winner.fidelity]:
        next_up, best = min(better, key=_cheapest), min(better, key=_most_faithful)
        for other in [next_up] if next_up is best else [next_up, best]:
            paired = Paired.of(other.standing.outcomes, winner.standing.outcomes)
            reasons.append(
                f"For {_times(other, winner)}, {other.setup} {verb} {other.standing.headline}"
                + (", a clear lead." if paired.clear else "; on these probes that is too close to call.")
            )
    if share.interval and share.interval[0] < needs.fidelity:
        reasons.append(
            f"With {counted(share.total, 'probe')}, its true share could be as low as {percent(share.interval[0])} "
            "(95% interval). More probes would make this surer."
        )
    return reasons


def _reasons_against(points: Sequence[Point], allowed: list[Point], needs: Needs) -> list[str]:
    if not any(point.standing.headline.total for point in points):
        return ["No probe could be scored for all the strategies."]
    if not allowed:
        smallest = min(points, key=lambda point: point.longest_prompt)
        return [f"The nearest is {smallest.setup}. {needs.obstacle(smallest)}"]
    best = min(allowed, key=_most_faithful)
    reasons = [
        f"The nearest is {best.setup}, which {headline_measure(best.record)} {best.standing.headline} probes "
        f"({percent(best.fidelity)}) for {price_tag(best)} a conversation."
    ]
    if blocked := min(filter(needs.reached_by, points), key=lambda point: point.longest_prompt, default=None):
        reasons.append(f"{blocked.setup} reaches {percent(needs.fidelity)}. {needs.obstacle(blocked)}")
    return reasons
