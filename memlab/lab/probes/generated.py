"""Probes for a conversation that has none: its needs, then its follow-ups, then questions from a model or rules."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from memlab.base.files import digest
from memlab.base.formatting import counted, listed
from memlab.base.settings import home
from memlab.builtin.asking import is_gap
from memlab.conversation.scenario import Probe, Scenario
from memlab.engine.engine import Engine
from memlab.engine.jobs import ModelUpkeep
from memlab.lab.probes import model_writer, needs
from memlab.lab.probes.follow_ups import KIND, follow_ups
from memlab.lab.probes.rule_writer import THIRDS, Concordance, by_rules
from memlab.models.calls import Call
from memlab.models.estimate import Estimate
from memlab.models.journal import Journal

COUNT = 18
NONE_FOUND = "No probe could be made: this conversation has no detail that only one turn gives. Write some of your own."
_ORIGINS = _NEED, _FOLLOW_UP, _WRITTEN, _GENERATED = ("need", "follow-up", "written question", "generated question")


@dataclass(frozen=True)
class Generated:
    scenario: Scenario
    note: str = ""
    """Who wrote the probes, or what failed; empty where there is nothing to add to "generated"."""
    calls: list[Call] = field(default_factory=list)
    journal: Journal | None = None


def with_probes(scenario: Scenario, live: bool = False) -> Scenario:
    """Give the scenario, with probes that are made without a model if it had none."""
    return generate(scenario, live=live).scenario


def with_probes_each(scenarios: Sequence[Scenario], seed: int = 0) -> list[Scenario]:
    """Give each conversation probes without a model. Their needs are sampled together, so that none dominates."""
    sampled = iter(needs.mine_each([scenario for scenario in scenarios if not scenario.probes], seed))
    return [each if each.probes else _filled_up(each, *next(sampled), None, seed, COUNT).scenario for each in scenarios]


def generate(
    scenario: Scenario, engine: Engine | None = None, seed: int = 0, count: int = COUNT, live: bool = False
) -> Generated:
    """Make probes for a scenario that has none. A live run makes its own calls, so it gets no needs."""
    if scenario.probes:
        return Generated(scenario)
    needed, in_all = ([], 0) if live else needs.mine(scenario, seed)
    return _filled_up(scenario, needed, in_all, engine, seed, count)


def questions(scenario: Scenario, engine: Engine | None = None, seed: int = 0, count: int = COUNT) -> Generated:
    """Give the scenario with its follow-ups and new questions, in place of any probes that it has."""
    return _filled_up(scenario, [], 0, engine, seed, count)


def writing_estimate(scenario: Scenario, model: str, seed: int = 0, count: int = COUNT, live: bool = False) -> Estimate:
    """Estimate what `generate` will cost on a real model, which is nothing if the scenario has probes."""
    count -= 0 if live or scenario.probes else len(needs.mine(scenario, seed, count)[0])
    if scenario.probes or not count:
        return Estimate(model, 0, 0, 0, [])
    return model_writer.estimate(scenario, model, count, seed)


def _filled_up(
    scenario: Scenario, needed: list[Probe], in_all: int, engine: Engine | None, seed: int, count: int
) -> Generated:
    """Give the needs if they are enough. Otherwise the user's follow-ups come next, and questions fill up."""
    if len(needed) >= count:
        note = f"The needs are a seeded sample of the log's {in_all:,}." if in_all > len(needed) else ""
        return Generated(scenario.changed(probes=needed), note)
    found = follow_ups(scenario)
    # The reply to a follow-up repeats its answer, which would make a need of the same request.
    following = {turn.id: after.id for turn, after in pairwise(scenario.turns)}
    asked_in = {following[probe.after] for probe in found}
    needed = [probe for probe in needed if probe.need and probe.need.turn not in asked_in]
    count -= len(needed)
    found = [found[n] for n in sorted(random.Random(seed).sample(range(len(found)), min(count, len(found))))]
    count -= len(found)

    said = Concordance(scenario)
    if engine and not engine.builtin and count:
        made, outcome = _by_model(said, engine, seed, count)
    else:
        made = by_rules(said, count, seed, beside=found)
        outcome = Generated(scenario, "" if needed or found or made else NONE_FOUND)
    asked = [probe.model_copy(update={"id": f"p{n}"}) for n, probe in enumerate([*found, *made], 1)]
    return replace(outcome, scenario=scenario.changed(probes=[*needed, *asked]))


def _by_model(said: Concordance, engine: Engine, seed: int, count: int) -> tuple[list[Probe], Generated]:
    """Give the model's probes, and what the writing took. Rules fill in for each third that has too few."""
    # A run that stops part-way resumes only with the same probes, so their calls are kept until it is done.
    basis = digest("probes", said.scenario.model_dump_json(), engine.connection.model, str(seed))
    journal = engine.account.journal = Journal(home() / "journal" / f"{basis}.jsonl")
    upkeep = ModelUpkeep(engine)
    try:
        written, failure = model_writer.write(said, upkeep, count, seed)
    finally:
        engine.account.journal = None
    spare = by_rules(said, count, seed, written)
    made = [] if written else spare
    for third in THIRDS if written else ():
        missing = max(model_writer.per_third(count) - sum(probe.kind == third for probe in written), 0)
        made += [probe for probe in spare if probe.kind == third][:missing]
    note = _note(engine.connection.model, len(written), len(made), failure)
    return written + made, Generated(said.scenario, note, upkeep.calls, journal)


def _note(model: str, written: int, made: int, failure: str) -> str:
    cause = f" {failure}" if failure else ""
    if not written:
        outcome = "so they were made by rules" if made else "and rules found none"
        return f"{model} wrote no probe that could be used, {outcome}.{cause}"
    rest = f", and rules made {made:,} more" if made else ""
    return f"{model} wrote {counted(written, 'probe')}{rest}.{cause}"


def made_up_of(probes: Iterable[Probe]) -> str:
    """Count the probes by where they come from, as in `40 needs and 3 generated questions`."""
    found = Counter(_origin(probe) for probe in probes if probe.answers)
    return listed(counted(found[origin], origin) for origin in _ORIGINS if found[origin]) or "no probe"


def bias_of(probes: Iterable[Probe]) -> str:
    """Say which way the generated questions among these lean, if there are any."""
    generated = [probe for probe in probes if is_generated_question(probe)]
    if any(is_gap(probe.question) for probe in generated):
        return "Generated questions quote the conversation, which flatters retrieval that matches words somewhat."
    plain = "Generated questions ask for plainly stated details, which flatters retrieval and extracted facts somewhat."
    return plain if generated else ""


def is_generated_question(probe: Probe) -> bool:
    """Tell whether memlab wrote it. Needs and follow-ups are found in the conversation, and not written."""
    return _origin(probe) == _GENERATED


def _origin(probe: Probe) -> str:
    if probe.need:
        return _NEED
    if probe.kind == KIND:
        return _FOLLOW_UP
    return _GENERATED if probe.generated else _WRITTEN
