"""The pydantic-ai agent for one reply: its model, instructions and tools."""

from dataclasses import replace
from typing import Any

from pydantic_ai import Agent, DeferredToolRequests, ModelRetry, RunContext, Tool, ToolDefinition
from pydantic_ai.models import Model
from pydantic_ai.toolsets import AbstractToolset, FunctionToolset, ToolsetTool, WrapperToolset

from memlab.agent.setup import Deps
from memlab.agent.toolsets import toolset
from memlab.base.formatting import day

RETRIES = 2
MAX_OUTPUT_TOKENS = 4000

WorkingAgent = Agent[Deps, str | DeferredToolRequests]


class _ErrorStrings(WrapperToolset[Deps]):
    """The naive design: a complaint comes back as if it were a result."""

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Deps], tool: ToolsetTool[Deps]
    ) -> Any:
        try:
            return await super().call_tool(name, tool_args, ctx, tool)
        except ModelRetry as error:
            return f"Error: {error.message}"


def dynamic_instructions(deps: Deps) -> str:
    """Write the instructions that depend on the deps as they now stand."""
    name = f"The user's name is {deps.user}." if deps.user != "default" else ""
    today = f"Today is {day(deps.today)}." if deps.today else ""
    return " ".join(filter(None, [name, toolset(deps.setup.toolset).about_user(deps), today]))


def standing_text(deps: Deps) -> str:
    """Join the static and the dynamic instructions, as a `system_prompt` would freeze them."""
    return "\n".join(filter(None, [deps.setup.instructions, dynamic_instructions(deps)]))


def build_agent(model: Model, deps: Deps, stable_memory: str, memory_tools: list[Tool[Deps]]) -> WorkingAgent:
    own = [] if deps.switches.no_tools else [*toolset(deps.setup.toolset).tools(), *memory_tools]
    tools: AbstractToolset[Deps] = FunctionToolset(own, max_retries=RETRIES).prepared(_described)
    frozen = deps.switches.system_prompt
    static = [deps.setup.instructions] if deps.setup.instructions and not frozen else []
    return Agent(
        model,
        name="memlab",
        deps_type=Deps,
        output_type=[str, DeferredToolRequests],
        instructions=[*static, lambda: "" if frozen else dynamic_instructions(deps), lambda: stable_memory],
        system_prompt=standing_text(deps) or () if frozen else (),
        toolsets=[_ErrorStrings(tools) if deps.switches.error_strings else tools],
        retries=RETRIES,
        model_settings={"max_tokens": MAX_OUTPUT_TOKENS},
    )


def _described(ctx: RunContext[Deps], tools: list[ToolDefinition]) -> list[ToolDefinition]:
    edited = ctx.deps.setup.descriptions
    return [replace(tool, description=edited.get(tool.name, tool.description)) for tool in tools]


def schema_of(tool: ToolDefinition) -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description or "", "parameters": tool.parameters_json_schema}
