"""What a run on a real model will cost, from a free rehearsal on the built-in engine."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from memlab.agent.toolsets import toolset
from memlab.conversation.context import line
from memlab.conversation.scenario import Scenario
from memlab.engine.jobs import BORROWED, REPORTED
from memlab.lab.play.record import RunRecord, Settings
from memlab.lab.play.run import Run
from memlab.models.estimate import Estimate
from memlab.models.tokens import TokenCounter

_QUESTION_OVERHEAD, _ANSWER_TOKENS, _UNSCRIPTED_REPLY_TOKENS = 25, 40, 150


def estimate(
    scenario: Scenario, names: Sequence[str], settings: Settings, model: str, paid: Mapping[str, int] | None = None
) -> Estimate:
    """Estimate a run on `model`. `paid` says how many of each strategy's calls an earlier attempt has made."""
    return from_rehearsal(rehearse(scenario, names, settings), settings, model, paid)


def rehearse(scenario: Scenario, names: Sequence[str], settings: Settings) -> RunRecord:
    rehearsal = Run(scenario, names, settings.model_copy(update={"answers": False, "live": False}), keep_stores=False)
    rehearsal.engine.rehearsing = True
    return rehearsal.execute()


def from_rehearsal(
    record: RunRecord, settings: Settings, model: str, paid: Mapping[str, int] | None = None
) -> Estimate:
    scenario, count = record.scenario, TokenCounter()
    schemas = count(toolset(scenario.toolset).schemas) if settings.live else 0
    to_pay, done = [], 0
    for result in record.played:
        sizes = []  # in the order of the calls
        for turn in result.turns:
            sizes += [(r.input + schemas, r.output or _UNSCRIPTED_REPLY_TOKENS) for r in turn.requests if settings.live]
            sizes += [(call.input_tokens, call.output_tokens) for call in turn.upkeep if call.role != REPORTED]
        sizes += [(c.input_tokens, c.output_tokens) for p in result.probes for c in p.calls if c.role == BORROWED]
        for probe, found in zip(scenario.probes, result.probes, strict=True) if settings.answers else []:
            asking = count(line(scenario.instructions)) + count(probe.question) + _QUESTION_OVERHEAD
            sizes.append((found.context_tokens + asking, _ANSWER_TOKENS))
        made = (paid or {}).get(result.name, 0)
        to_pay += sizes[made:]
        done += made
    left_out = [result.name for result in record.results if result.failure or not result.played]
    return replace(Estimate.of(model, to_pay), left_out=left_out, paid_calls=done)
