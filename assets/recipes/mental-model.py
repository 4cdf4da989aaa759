from pathlib import Path

import yaml
from pydantic_ai import Agent, ModelRetry, RunContext

FILE = Path("mental_model.yaml")
agent = Agent("anthropic:claude-haiku-4-5", deps_type=Path)
learner = Agent(agent.model, deps_type=Path, instructions="Keep lasting preferences and lessons in the memory file.")


@agent.instructions
@learner.tool
def read_memory_file(ctx: RunContext[Path]) -> str:
    """Read the mental model."""
    return "# Hints to check, not facts\n" + (ctx.deps.read_text("utf-8") if ctx.deps.exists() else "")


@learner.tool
def write_memory_file(ctx: RunContext[Path], sections: dict[str, list[str]]) -> str:
    """Replace the mental model. Merge repeats, and keep no one-time data."""
    if (text := yaml.safe_dump(sections, sort_keys=False)).count("\n") >= 50:
        raise ModelRetry("Stay under 50 lines.")
    ctx.deps.write_text(text, "utf-8")
    return "Saved."


def chat(message: str) -> str:
    result = agent.run_sync(message, deps=FILE)
    learner.run_sync(f"Learn from this exchange: {result.new_messages_json().decode()}", deps=FILE)
    return result.output
