from pathlib import Path

from pydantic_ai import Agent, ModelMessagesTypeAdapter

agent = Agent("anthropic:claude-haiku-4-5", instructions="Be brief.")
saved = Path("history.json")


def chat(message: str) -> str:
    history = ModelMessagesTypeAdapter.validate_json(saved.read_bytes()) if saved.exists() else []
    result = agent.run_sync(message, message_history=history)
    saved.write_bytes(result.all_messages_json())
    return result.output
