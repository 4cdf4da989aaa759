from pydantic_ai import Agent

agent = Agent("anthropic:claude-haiku-4-5", instructions="Be brief.")
summariser = Agent("anthropic:claude-haiku-4-5", instructions="Keep names, figures and decisions.")
summary, turns = "", []


def chat(message: str) -> str:
    global summary
    result = agent.run_sync(message, message_history=sum(turns, []), instructions=summary)
    turns.append(result.new_messages())
    if len(turns) >= 3 + 5:
        older = sum(turns[:-3], [])
        summary = summariser.run_sync(f"Update this summary: {summary}", message_history=older).output
        del turns[:-3]  # only once the summary is safely made
    return result.output
