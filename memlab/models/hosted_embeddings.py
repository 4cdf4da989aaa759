"""Embeddings from any model that pydantic-ai can reach, counted and held to the spending cap."""

import asyncio
from collections.abc import Callable, Coroutine, Iterable, Sequence
from time import monotonic
from typing import Any

import numpy as np

from memlab.base.errors import CallFailed, MemlabError
from memlab.base.formatting import clipped, counted, listed, money
from memlab.base.settings import timeout_seconds
from memlab.conversation.context import Count, cut_middle, exchanges_of
from memlab.conversation.scenario import Scenario
from memlab.models.account import DENSEST, Account
from memlab.models.calls import Call
from memlab.models.connection import Connection
from memlab.models.embeddings import BUILT_IN, ENGLISH, Embedder, Vector, messages_of, unit
from memlab.models.failures import plain_error
from memlab.models.prices import find_price

ROLE = "embed"
BATCH, LONGEST_TEXT = 32, 4000
"""Texts in one call, and the characters of each. Of a longer text, the two ends are sent."""
PAUSE_SECONDS = 10
"""After a failure, calls fail at once for so long, so that a dead server does not cost a wait for every turn."""


class HostedEmbedder(Embedder):
    hosted = True

    def __init__(self, choice: str, account: Account, wait: Callable[[Coroutine[Any, Any, Any]], Any]) -> None:
        from pydantic_ai.embeddings import infer_embedding_model
        from pydantic_ai.exceptions import UserError

        super().__init__(account.check, choice)
        self._account, self._wait, self._connection = account, wait, Connection(choice)
        self._failed: tuple[float, str] | None = None
        try:
            self._hosted = infer_embedding_model(choice)
        except (UserError, ValueError, ImportError) as error:
            cause = self._connection.why_unusable(error)
            raise MemlabError(
                f"Cannot use the embedder {clipped(choice, 80)!r}: {cause}. The built-in ones are {listed(BUILT_IN)}; "
                "name any other as provider:model (such as openai:text-embedding-3-small), with its key set."
            ) from None

    def __call__(self, text: str) -> Vector:
        self.prefetch([text])
        return self._known[text]

    def many(self, texts: Sequence[str]) -> Vector:
        self.prefetch(texts)
        return super().many(texts)

    def prefetch(self, texts: Iterable[str]) -> None:
        """Embed now, many texts to a call."""
        missing = [text for text in dict.fromkeys(texts) if not self._has(text)]
        for start in range(0, len(missing), BATCH):
            batch = missing[start : start + BATCH]
            for text, vector in zip(batch, self._request(batch), strict=True):
                self._keep(text, vector)

    def _request(self, texts: list[str]) -> list[Vector]:
        account = self._account
        account.check()
        if self._failed and monotonic() - self._failed[0] < PAUSE_SECONDS:
            raise CallFailed(self._failed[1])
        sent = [cut_middle(text, LONGEST_TEXT).strip() or "." for text in texts]  # an empty text is refused
        call = Call(role=ROLE, input_tokens=sum(map(account.count, sent)), output_tokens=0)
        price = find_price(self.choice) or account.price
        if price and price.cost(round(DENSEST * call.input_tokens), 0) > account.purse.left:
            raise account.stop_at_cap()
        try:
            return self._wait(self._send(sent, call))
        except CallFailed as error:
            self._failed = monotonic(), str(error)
            raise

    async def _send(self, texts: list[str], call: Call) -> list[Vector]:
        """Make the call and pay for it. This runs on the loop of all model calls, which alone changes the purse."""
        try:
            async with asyncio.timeout(timeout_seconds()):
                # A message is searched with and then stored, so it is embedded once, as a document.
                result = await self._hosted.embed(texts, input_type="document")
        except Exception as error:  # each provider's client has errors of its own
            raise CallFailed(f"Embedding failed. {plain_error(error, self._connection)}") from None
        call.reported_input = result.usage.input_tokens or None
        self._account.embedding_calls.append(call)
        if price := find_price(self.choice) or self._account.price:
            self._account.purse.spent += call.paid(price)
        if len(result.embeddings) != len(texts):
            raise CallFailed(f"{self.choice} gave {len(result.embeddings)} vectors for {len(texts)} texts.")
        return [unit(np.asarray(vector, np.float32)) for vector in result.embeddings]


def embedding_estimate(choice: str, scenarios: Sequence[Scenario], count: Count) -> str:
    texts = {text for scenario in scenarios for turn in exchanges_of(scenario) for text in messages_of(turn)}
    texts |= {probe.question for scenario in scenarios for probe in scenario.probes}
    tokens, price = sum(count(cut_middle(text, LONGEST_TEXT)) for text in texts), find_price(choice)
    cost = f"for about {money(price.cost(tokens, 0))}" if price else "and no price is known for that model"
    return f"It sends what was said to {choice} for embedding: about {tokens:,} tokens, {cost}."


def embedding_spent(choice: str, calls: Sequence[Call]) -> dict[str, Any]:
    price = find_price(choice) if calls else None
    usd = sum(call.paid(price) for call in calls) if price and not price.borrowed else None
    return {"calls": len(calls), "tokens": sum(call.billed[0] for call in calls), "usd": usd if calls else 0.0}


def about_embedding(choice: str, calls: Sequence[Call]) -> list[str]:
    """Say which embedder searched, unless it is the usual one, and what it cost."""
    if choice in BUILT_IN:
        return [] if choice == ENGLISH else [f"Search by meaning used the {choice} embedder."]
    spent = embedding_spent(choice, calls)
    paid = "unpriced" if spent["usd"] is None else money(spent["usd"])
    return [
        f"Embedding took {counted(len(calls), 'call')} to {choice}: {spent['tokens']:,} tokens ({paid}). "
        "The strategies share the vectors, so this is in no strategy's cost."
    ]
