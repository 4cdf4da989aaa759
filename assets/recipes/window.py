from collections import deque

from pydantic_ai import Agent

# A system_prompt lives in the first message, which the window drops; instructions do not.
agent = Agent("anthropic:claude-haiku-4-5", instructions="Be brief.")
turns = deque(maxlen=5)  # whole turns, so that no tool result loses its call


def chat(message: str) -> str:
    result = agent.run_sync(message, message_history=[part for turn in turns for part in turn])
    turns.append(result.new_messages())
    return result.output
