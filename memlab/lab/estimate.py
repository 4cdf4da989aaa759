"""What a run on a real model will cost, from a free rehearsal on the built-in engine."""

from collections.abc import Sequence

from memlab.agent.toolsets import toolset
from memlab.context import line
from memlab.lab.record import RunRecord, Settings
from memlab.lab.run import Run
from memlab.models.estimate import Estimate
from memlab.models.prices import find_price
from memlab.models.tokens import TokenCounter
from memlab.scenario import Scenario

_QUESTION_OVERHEAD, _ANSWER_TOKENS, _UNSCRIPTED_REPLY_TOKENS = 25, 40, 150


def estimate(scenario: Scenario, names: Sequence[str], settings: Settings, model: str) -> Estimate:
    rehearsal = Run(scenario, names, settings.model_copy(update={"answers": False, "live": False}), keep_stores=False)
    return from_rehearsal(rehearsal.execute(), settings, model)


def from_rehearsal(record: RunRecord, settings: Settings, model: str) -> Estimate:
    scenario, count = record.scenario, TokenCounter()
    sizes = []
    for result in record.played:
        sizes += [(call.input_tokens, call.output_tokens) for call in result.upkeep_calls]
        if settings.live:
            schemas = count(toolset(scenario.toolset).schemas)
            sizes += [(r.input + schemas, r.output or _UNSCRIPTED_REPLY_TOKENS) for r in result.requests]
        for probe, found in zip(scenario.probes, result.probes, strict=True) if settings.answers else []:
            asking = count(line(scenario.instructions)) + count(probe.question) + _QUESTION_OVERHEAD
            sizes.append((found.context_tokens + asking, _ANSWER_TOKENS))
    price = find_price(model)
    usd = sum(price.cost(*size) for size in sizes) if price else None
    return Estimate(model, len(sizes), sum(map(sum, sizes)), usd, [r.name for r in record.results if not r.played])
