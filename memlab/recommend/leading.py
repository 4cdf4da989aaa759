"""Which probes a verdict goes by, and how it names them."""

from collections import Counter
from collections.abc import Callable, Iterable

from memlab.formatting import counted, listed
from memlab.probes.generated import COUNT
from memlab.scenario import Probe

Leads = Callable[[Probe], bool]


def leading(probes: Iterable[Probe]) -> Leads:
    """Generated questions flatter word matching, so they count only while there are too few needs without them."""
    enough_needs = sum(probe.need is not None for probe in probes) >= COUNT
    return lambda probe: bool(probe.answers) and not (enough_needs and probe.generated)


def made_up_of(probes: Iterable[Probe]) -> str:
    """Count the probes by where they come from, as in `40 needs and 3 generated questions`."""
    origins = ("need", "written question", "generated question")
    found = Counter(origins[0 if probe.need else 1 + probe.generated] for probe in probes if probe.answers)
    return listed(counted(found[origin], origin) for origin in origins if found[origin]) or "no probe"


def about_the_probes(probes: list[Probe]) -> str:
    leads = leading(probes)
    text = f"It goes by {made_up_of(filter(leads, probes))}."
    if any(probe.need for probe in probes):
        text += " A need is a value from further back in the log that the agent went on to use."
    if aside := [probe for probe in probes if probe.answers and not leads(probe)]:
        text += f" Reported apart, and deciding nothing: {made_up_of(aside)}."
    if any(probe.generated for probe in probes if leads(probe)):
        text += " Generated questions reuse the conversation's words, which flatters retrieval that matches words."
    return text
