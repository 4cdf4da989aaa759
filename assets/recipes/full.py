from pydantic_ai import Agent

agent = Agent("anthropic:claude-haiku-4-5", instructions="Be brief.")
history = []


def chat(message: str) -> str:
    result = agent.run_sync(message, message_history=history)
    history.extend(result.new_messages())
    return result.output
