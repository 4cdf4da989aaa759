from pydantic_ai import Agent
from pydantic_ai.capabilities import ProcessHistory
from pydantic_ai.messages import ModelMessage, ToolReturnPart


def clear_old_results(messages: list[ModelMessage]) -> list[ModelMessage]:
    results = [part for message in messages for part in message.parts if isinstance(part, ToolReturnPart)]
    if sum(len(str(part.content)) for part in results) > 100_000:  # all at once, so that the cache lasts
        for part in results[:-3]:
            part.content = "[cleared]"
    return messages


# It runs before every request, so also inside a tool loop.
agent = Agent("anthropic:claude-haiku-4-5", capabilities=[ProcessHistory(clear_old_results)])
history: list[ModelMessage] = []


def chat(message: str) -> str:
    result = agent.run_sync(message, message_history=history)
    history[:] = result.all_messages()
    return result.output
