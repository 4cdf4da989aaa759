import chromadb
from pydantic_ai import Agent

agent = Agent("anthropic:claude-haiku-4-5", instructions="You are a helpful assistant.")
past = chromadb.PersistentClient("memory").get_or_create_collection("exchanges", embedding_function=None)
turns = []


@agent.tool_plain
def search_memory(query: str) -> list[str]:
    """Search earlier conversation, for what was said before the turns that you can see."""
    return past.query(query_embeddings=[embed(query)], n_results=2)["documents"][0]  # noqa: F821


def chat(message: str) -> str:
    result = agent.run_sync(message, message_history=[m for turn in turns[-3:] for m in turn])
    turns.append(result.new_messages())
    text = f"User: {message}\nAssistant: {result.output}"
    past.add(ids=[str(past.count())], documents=[text], embeddings=[embed(text)])  # noqa: F821
    return result.output
