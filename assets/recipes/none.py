from pydantic_ai import Agent

agent = Agent("anthropic:claude-haiku-4-5", instructions="Be brief.")


def chat(message: str) -> str:
    return agent.run_sync(message).output
