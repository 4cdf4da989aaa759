"""What the user has asked of Recommend, and the work that was started for it."""

from dataclasses import dataclass, field

from memlab.lab.play.bench import Bench
from memlab.lab.recommend.sweep import Sweep

VERDICT, BENCHMARK = "What to change", "Benchmark"
COMPARED, SCENARIOS, LOCOMO, FILES = "Compare's", "Scenarios", "LoCoMo", "Your files"


@dataclass
class RecommendPage:
    view: str = VERDICT
    source: str = COMPARED
    names: list[str] | None = None
    """None leaves the choice of strategies to the conversations."""

    percent: int = 80
    loss: int = 2
    """What is good enough for a chat, and for an agent that acts."""
    monthly: int = 1000
    limit: int | None = None
    limit_on_compare: int | None = None
    """The limit follows Compare's whenever that changes."""
    survive: bool | None = None
    """None follows the comparison."""
    sweeps: dict[bool, Sweep] = field(default_factory=dict)
    """Without and with restarts, so that the switch can go back and forth."""
    rerun: Sweep | None = None
    """The one that a real model was paid for."""

    budget: int | None = 500
    first: int | None = None
    answers: bool = False
    restarts: bool = True
    real: bool = False
    bench: Bench | None = None
