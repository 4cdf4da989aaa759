import chromadb
from pydantic_ai import Agent

MODEL = "anthropic:claude-haiku-4-5"
agent = Agent(MODEL, instructions="Be brief.")
extractor = Agent(MODEL, output_type=list[str], instructions="List what is worth remembering about the user, if any.")
memories = chromadb.PersistentClient("memory").get_or_create_collection("memories")


def chat(message: str, user: str = "ada") -> str:
    nearest = memories.query(embed(message), n_results=5, where={"user": user})["documents"][0]  # noqa: F821
    reply = agent.run_sync([*nearest, message]).output
    for memory in extractor.run_sync(f"User: {message}\nAssistant: {reply}").output:
        # The text is its own id, so a repeat makes no duplicate.
        memories.upsert(f"{user}: {memory}", embed(memory), {"user": user}, memory)  # noqa: F821
    return reply
