import chromadb
from pydantic_ai import Agent

agent = Agent("anthropic:claude-haiku-4-5", instructions="Be brief.")
past = chromadb.PersistentClient("memory").get_or_create_collection("exchanges")


def chat(message: str) -> str:
    nearest = past.query(embed(message), n_results=3)["documents"][0]  # noqa: F821
    reply = agent.run_sync([*nearest, message]).output
    exchange = f"User: {message}\nAssistant: {reply}"
    past.add(str(past.count()), embed(exchange), documents=exchange)  # noqa: F821
    return reply
