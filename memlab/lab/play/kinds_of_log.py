"""What kind of conversations these are, and so which strategies suit them."""

from collections.abc import Sequence

from memlab.conversation.context import exchanges_of
from memlab.conversation.scenario import Scenario
from memlab.memory.strategies.parts.catalogue import default_names, is_built_in, strategies

_LOOPING_SHARE = 0.05
_CALLS_A_TURN = 0.25


def acts(scenarios: Sequence[Scenario]) -> bool:
    """Say whether these are the logs of an agent that calls tools often, and not a test made of written questions."""
    turns = [turn for scenario in scenarios for turn in scenario.turns]
    probes = [probe for scenario in scenarios for probe in scenario.probes]
    is_a_test = any(not probe.generated for probe in probes) and not any(probe.need for probe in probes)
    return not is_a_test and sum(len(turn.tools) for turn in turns) >= _CALLS_A_TURN * len(turns)


def has_tool_loops(scenarios: Sequence[Scenario]) -> bool:
    """Say whether many requests carry earlier steps of their own turn, which only `steps=true` governs."""
    rounds = [len(turn.rounds) for scenario in scenarios for turn in exchanges_of(scenario)]
    return sum(max(count - 1, 0) for count in rounds) >= _LOOPING_SHARE * sum(count + 1 for count in rounds)


def suitable_names(scenarios: Sequence[Scenario]) -> list[str]:
    """Name the strategies to compare when the user names none. Chat memories would all be level on a tool loop."""
    if not acts(scenarios):
        return default_names()
    steps = ":steps=true" if has_tool_loops(scenarios) else ""
    plugins = [name for name in default_names() if not is_built_in(strategies()[name])]
    return ["full", "compact", "clear", f"window{steps}", f"fused{steps}", *plugins]
