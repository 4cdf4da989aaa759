"""Whether a restart made the difference to a probe, found by playing the conversation again without restarts."""

from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult
from memlab.lab.probes.playing import Playing
from memlab.lab.probes.result import ProbeResult
from memlab.memory.strategies.parts.registry import is_built_in

NOT_REPLAYED = "It may be missed without the restart too: playing again to find out could have cost money."


def check_restart_blame(player: Playing) -> None:
    """Give each probe that is missed without the restart too the cause that it has then."""
    blamed = [found for found in player.result.probes if found.cause == "lost-at-restart"]
    if not blamed:
        return
    if not _is_free_to_replay(player):
        for found in blamed:
            found.note = NOT_REPLAYED
        return
    for found, without in zip(blamed, _without_restarts(player, {found.probe for found in blamed}), strict=True):
        if without.cause:
            found.verdict = found.cause = without.cause


def _is_free_to_replay(player: Playing) -> bool:
    """A plug-in may call a model of its own, and a live run has the model write every reply."""
    strategy = player.spec.strategy
    calls_the_model = strategy.rewrites_text or bool(player.result.calls)
    if player.record.settings.live or not is_built_in(strategy):
        return False
    return player.engine.builtin or not calls_the_model


def _without_restarts(player: Playing, probe_ids: set[str]) -> list[ProbeResult]:
    record, result = player.record, player.result
    probes = tuple(probe for probe in record.scenario.probes if probe.id in probe_ids)
    changes = {
        "scenario": record.scenario.model_copy(update={"probes": probes}),
        "settings": record.settings.model_copy(update={"restarts": False}),
    }
    again = StrategyResult(name=result.name, id=result.id, key=result.key, by_step=result.by_step)
    player.play_another(RunRecord(**{**dict(record), **changes}), again)
    return again.probes
