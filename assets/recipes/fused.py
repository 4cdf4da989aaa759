import bm25s
import numpy as np
from pydantic_ai import Agent

agent = Agent("anthropic:claude-haiku-4-5", instructions="Be brief.")
said: list[str] = []  # save these two lists to survive a restart
vectors: list[list[float]] = []


def recall(message: str, k: int = 12) -> list[str]:
    index = bm25s.BM25(b=0.25)
    index.index(bm25s.tokenize(said, show_progress=False), show_progress=False)
    words = bm25s.tokenize(message, return_ids=False, show_progress=False)[0]
    score = 10 * np.array(vectors) @ embed(message) + (index.get_scores(words) if words else 0)  # noqa: F821
    score = np.convolve(score, [0.25, 1, 0.5])[1:-1]  # a match lifts its neighbours, the answer to it most
    score[-2:] = np.inf  # the last turn, for follow-ups
    return [said[n] for n in sorted(np.argsort(-score)[:k])]  # oldest first


def chat(message: str) -> str:
    reply = agent.run_sync([*(recall(message) if said else []), message]).output
    said.extend([f"User: {message}", f"Assistant: {reply}"])
    vectors.extend([embed(message), embed(reply)])  # noqa: F821
    return reply
