import sqlite3

from pydantic import BaseModel
from pydantic_ai import Agent


class Fact(BaseModel):
    key: str
    value: str


MODEL = "anthropic:claude-haiku-4-5"
agent = Agent(MODEL, instructions="Be brief.")
extractor = Agent(MODEL, output_type=list[Fact], instructions="List new facts about the user. Reuse known keys.")
db = sqlite3.connect("facts.sqlite")
db.execute("CREATE TABLE IF NOT EXISTS facts (user, key, value, PRIMARY KEY (user, key))")


def chat(message: str, user: str = "ada") -> str:
    known = [f"{key}: {value}" for key, value in db.execute("SELECT key, value FROM facts WHERE user = ?", [user])]
    reply = agent.run_sync([*known, message]).output
    found = extractor.run_sync([*known, f"User: {message}"]).output
    with db:  # one transaction, in which a new value replaces the old
        db.executemany("REPLACE INTO facts VALUES (?, ?, ?)", [(user, fact.key, fact.value) for fact in found])
    return reply
