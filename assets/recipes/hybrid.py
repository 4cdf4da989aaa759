import shelve

import chromadb
from pydantic import BaseModel
from pydantic_ai import Agent


class Found(BaseModel):
    facts: list[tuple[str, str]]
    memories: list[str]


MODEL = "anthropic:claude-haiku-4-5"
agent = Agent(MODEL, instructions="Be brief.")
extractor = Agent(MODEL, output_type=Found, instructions="Note the user's facts as keys and values, the rest as text.")
memories = chromadb.PersistentClient("memory").get_or_create_collection("memories")
turns: list[str] = []


def chat(message: str) -> str:
    nearest = memories.query(embed(message), n_results=5)["documents"][0]  # noqa: F821
    with shelve.open("facts") as facts:
        known = [f"{key}: {value}" for key, value in facts.items()]
        reply = agent.run_sync([*known, *turns[-2:], *nearest, message]).output
        found = extractor.run_sync([*known, f"User: {message}"]).output
        facts.update(found.facts)
    for memory in found.memories:
        memories.upsert(memory, embed(memory), documents=memory)  # noqa: F821
    turns.append(f"User: {message}\nAssistant: {reply}")
    return reply
