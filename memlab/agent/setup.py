"""How the agent is set up, and the typed deps that its tools and dynamic instructions read."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from memlab.agent.handbook import Handbook
from memlab.builtin.routing import kind_of
from memlab.conversation.context import Note

QUARTERS = ("Q1", "Q2", "Q3", "Q4")
Role = Literal["analyst", "admin"]


class AgentSetup(BaseModel):
    model_config = ConfigDict(frozen=True)

    toolset: str = ""
    instructions: str = ""
    descriptions: dict[str, str] = {}
    """By tool: what the model reads in place of the docstring."""
    role: Role = "analyst"
    quarters: tuple[str, ...] = QUARTERS
    """The quarters that this user may see."""
    hits: int = Field(2, ge=1, le=10)
    step_limit: int = Field(6, ge=1, le=50)
    """The most model requests in one reply."""
    context_limit: int | None = Field(None, ge=1)
    """A first request above this overflows, as it would on a smaller model."""


class Switches(BaseModel):
    """The classic contrasts. Each title and description is shown beside its switch."""

    model_config = ConfigDict(frozen=True)

    no_memory: bool = Field(
        False, title="Memory off", description="Nothing earlier is sent. Turns are still stored, for when it is on."
    )
    prune: bool = Field(
        False, title="Prune failed retries", description="Failed calls and their errors leave the history that is sent."
    )
    no_tools: bool = Field(False, title="No tools", description="The model must answer from the prompt alone.")
    error_strings: bool = Field(
        False,
        title="Error string, not ModelRetry",
        description="A tool returns its complaint as an ordinary result: nothing asks for a retry, or limits them.",
    )
    system_prompt: bool = Field(
        False,
        title="system_prompt, not instructions",
        description="Written once into the first message, so it goes stale, and a window cuts it off. "
        "Instructions are computed anew for every run.",
    )
    always_search: bool = Field(
        False,
        title="Search on every message",
        description="The handbook's nearest sections go into every prompt, and the agent has no search tool.",
    )

    @property
    def titles(self) -> list[str]:
        """List the titles of the switches that are on."""
        return [str(about.title) for name, about in Switches.model_fields.items() if getattr(self, name)]


@dataclass
class Deps:
    setup: AgentSetup = field(default_factory=AgentSetup)
    switches: Switches = field(default_factory=Switches)
    user: str = "default"
    today: datetime | None = None
    message: str = ""
    handbook: Handbook | None = None
    corrections: dict[str, float] = field(default_factory=dict)
    """Monthly revenue that an approved call has changed."""
    fetched: list[Note] = field(default_factory=list)
    """What the agent's own searches of its memory returned."""

    @property
    def may_need_a_search(self) -> bool:
        """No search tool is offered for a greeting or a sum, so that no model can waste a request on one."""
        return kind_of(self.message) not in ("greeting", "sum")
