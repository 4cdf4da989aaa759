"""One reply of the agent: its text, its messages, and the trace of how it came about."""

from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel
from pydantic_ai.messages import ModelMessage, ModelMessagesTypeAdapter, ToolCallPart, ToolReturnPart

from memlab.conversation.context import Exchange
from memlab.conversation.scenario import Text
from memlab.memory import recall
from memlab.models.calls import Call
from memlab.models.messages import arguments_of, from_messages, result_of

Ending = Literal["answered", "waiting", "step-limit", "repeated-call", "retries-used-up"]


class ToolUse(BaseModel):
    id: str
    name: str
    args: dict[str, Any]
    result: str = ""
    outcome: str = "waiting"
    """As in pydantic-ai: `success`, `retried`, `failed`, `denied`, or `interrupted` where the run was ended first."""

    @classmethod
    def of(cls, call: ToolCallPart) -> "ToolUse":
        return cls(id=call.tool_call_id, name=call.tool_name, args=arguments_of(call))

    def take(self, returned: ToolReturnPart) -> None:
        self.result, self.outcome = result_of(returned)[0], returned.outcome


class TraceStep(BaseModel):
    """A node of `agent.iter`."""

    node: Literal["user-prompt", "model-request", "call-tools", "end"]
    text: str = ""
    call: Call | None = None
    tools: list[ToolUse] = []


class Reply(BaseModel):
    text: Text = ""
    ending: Ending = "answered"
    steps: list[TraceStep] = []
    messages: list[dict[str, Any]] = []
    """The run's new messages, as `ModelMessagesTypeAdapter` dumps them."""
    schemas: list[dict[str, Any]] = []
    """The tools that its first request offered."""
    system_prompt: str = ""
    """What the first message of its history held, where that replaced the instructions."""

    @property
    def new_messages(self) -> list[ModelMessage]:
        return ModelMessagesTypeAdapter.validate_python(self.messages)

    @property
    def calls(self) -> list[Call]:
        return [step.call for step in self.steps if step.call]

    @property
    def tools(self) -> list[ToolUse]:
        return [use for step in self.steps for use in step.tools]

    @property
    def retries(self) -> int:
        return sum(use.outcome == "retried" for use in self.tools)

    @property
    def waiting_for(self) -> list[ToolUse]:
        return [use for use in self.tools if use.outcome == "waiting"]

    def exchange(self, place: Exchange) -> Exchange:
        """Give the turn for a memory. Searches of that memory are left out, or it would store its own echo."""
        whole = from_messages(self.new_messages, place).without_calls({recall.NAME})
        return replace(whole, user=place.user, assistant=self.text)
