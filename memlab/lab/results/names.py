"""What a strategy is called for someone who has not read the manual. Its id stays the name that one types."""

from memlab.memory.strategies.parts.catalogue import strategies
from memlab.memory.strategies.window import WindowOptions

_NAMES = {
    "none": "No memory",
    "full": "Full history",
    "serialized": "Saved history",
    "summary": "Running summary",
    "vector": "Search by meaning",
    "search-tool": "Search as a tool",
    "fused": "Combined search",
    "mental-model": "Agent's notes",
    "facts": "Fact sheet",
    "semantic": "Short memories",
    "episodic": "Session summaries",
    "hybrid": "Facts and memories",
    "clear": "Clear old results",
    "compact": "Compact old steps",
    "as-logged": "As logged",
}


def short_name(spec: str, budget: int | None = None) -> str:
    """Name a strategy without its options, for a place that shows the spec beside it. A plug-in goes by its id."""
    strategy, options = _parts(spec)
    if strategy != "window":
        return _NAMES.get(strategy, strategy)
    unit = "step" if options.get("steps") == "true" else "turn"
    if budget and "turns" not in options:
        return f"Last {unit}s"  # as many as fit
    count = options.get("turns", str(WindowOptions().turns))
    return f"Last {unit}" if count == "1" else f"Last {count} {unit}s"


def plain_name(spec: str, budget: int | None = None) -> str:
    """Name a strategy in a sentence, with the options that tell it from a twin: `Running summary (keep=2)`."""
    strategy, options = _parts(spec)
    told = ("turns", "steps") if strategy == "window" else ()
    others = ", ".join(f"{option}={value}" for option, value in options.items() if option not in told)
    name = short_name(spec, budget)
    return f"{name} ({others})" if others else name


def explanation(spec: str) -> str:
    """Say in a sentence or two how a strategy works. It is empty for one that is not installed here."""
    found = strategies().get(_parts(spec)[0])
    return (found.guide.how or found.summary()) if found else ""


def _parts(spec: str) -> tuple[str, dict[str, str]]:
    """Split a spec without checking it, since a saved run may name a plug-in that is gone."""
    strategy, _, rest = spec.partition(":")
    pairs = (pair.partition("=") for pair in rest.split(",") if pair.strip())
    return strategy.strip(), {option.strip(): value.strip() for option, _, value in pairs}
