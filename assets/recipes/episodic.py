from datetime import date

import chromadb
from pydantic_ai import Agent

MODEL = "anthropic:claude-haiku-4-5"
agent = Agent(MODEL, instructions="Be brief.")
writer = Agent(MODEL, instructions="Write up this session: summary, topics, the user's mood, action items.")
episodes = chromadb.PersistentClient("memory").get_or_create_collection("episodes")
session: list[str] = []


def chat(message: str) -> str:
    related = episodes.query(embed(message), n_results=3)["documents"][0]  # noqa: F821
    reply = agent.run_sync([*related, *session[-2:], message]).output
    session.append(f"User: {message}\nAssistant: {reply}")
    return reply


def end_session() -> None:
    episode = f"[{date.today()}] {writer.run_sync(session).output}"
    episodes.add(str(episodes.count()), embed(episode), documents=episode)  # noqa: F821
    session.clear()
