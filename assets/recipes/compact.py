from pydantic_ai import Agent
from pydantic_ai.capabilities import ProcessHistory
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse

summariser = Agent("anthropic:claude-haiku-4-5", instructions="Keep the task, paths, figures and decisions.")


async def compact(messages: list[ModelMessage]) -> list[ModelMessage]:
    responses = [n for n, message in enumerate(messages) if isinstance(message, ModelResponse)]
    if len(responses) < 4 or messages[responses[-1]].usage.input_tokens < 30_000:
        return messages
    cut = responses[-3]  # before a response, so that no call is parted from its result
    summary = await summariser.run("Summarise the work so far.", message_history=messages[:cut])
    return [ModelRequest.user_text_prompt(f"So far: {summary.output}"), *messages[cut:]]


agent = Agent("anthropic:claude-haiku-4-5", capabilities=[ProcessHistory(compact)])
history: list[ModelMessage] = []


def chat(message: str) -> str:
    result = agent.run_sync(message, message_history=history)
    history[:] = result.all_messages()
    return result.output
