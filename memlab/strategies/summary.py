import json
from collections.abc import Sequence

from pydantic import Field

from memlab import formats
from memlab.context import Context, Exchange, Note, notes_tokens
from memlab.files import safe_name, write_atomic
from memlab.strategies.parts.base import Guide, Options, Strategy
from memlab.strategies.parts.packing import cut_to_fit, less
from memlab.upkeep.redact import about, text_without
from memlab.upkeep.summarise import Summarise

HEADING = "Summary of the conversation so far:"


class SummaryOptions(Options):
    keep: int = Field(3, ge=0, le=1_000_000, description="How many of the last turns stay word for word.")
    every: int = Field(5, ge=1, le=1_000_000, description="How many older turns gather before they are summarised.")
    tokens: int = Field(250, ge=20, le=20_000, description="How long the summary may be (half of a budget).")


class RunningSummary(Strategy):
    """A running summary and the last turns."""

    id = "summary"
    Options = SummaryOptions
    rewrites_text = compared_by_default = True
    order, colour, marker = 50, "#009E73", "diamond"
    guide = Guide(
        how="Every few turns, a model folds the older ones into a summary of fixed length. Each fold is a paid call.",
        choose="A session runs for hours, and its gist is what matters.",
        fails="An exact detail is needed: each rewrite blurs or drops some.",
        flow=("Older turns gather", "Fold them into the summary", "Prompt: summary, last turns"),
    )

    def open(self) -> None:
        self._summary = ""
        self._summarised = 0
        self._path = self.kit.folder / f"summary.{safe_name(self.kit.user_id)}.json"
        self.kit.persisted.add(self._path)

    def remember(self, exchange: Exchange) -> None:
        older = self.history[self._summarised : max(len(self.history) - self.options.keep, 0)]
        if len(older) < self.options.every:
            return
        budget = self.kit.budget
        tokens = self.limit("tokens", budget) or (budget or 0) // 2
        # A call that fails raises here, which leaves the old summary and the unsummarised turns.
        self._summary = self.kit.upkeep.do(Summarise(self._summary, older, tokens)).strip()
        self._summarised += len(older)
        self._save()

    def context(self, message: str, budget: int | None) -> Context:
        count = self.kit.count
        stable = []
        if self._summary:
            covered = range(self.history[0].position, self.history[self._summarised - 1].position + 1)
            stable = cut_to_fit(Note(f"{HEADING}\n{self._summary}", covered), budget and budget * 3 // 4, count)
        turns = None if self.limit("keep", budget) is None else len(self.history) - self._summarised
        return Context(stable, self.history.last(turns, less(budget, notes_tokens(stable, count))))

    def held_stores(self) -> list[object]:
        return [self]

    def forget(self, topic: str) -> None:
        self.rewrite(text_without(self._summary, about(topic, self.kit.embedder)))

    @property
    def summary_text(self) -> str:
        return self._summary

    def rewrite(self, summary: str) -> None:
        self._summary = summary
        self._save()

    def restore(self, exchanges: Sequence[Exchange]) -> None:
        for exchange in exchanges:
            self.history.append(exchange)
        try:
            saved = formats.SUMMARY.upgraded(json.loads(self._path.read_bytes()), self._path)
            if saved["summarised"] <= len(self.history):
                self._summary, self._summarised = saved["summary"], saved["summarised"]
        except (OSError, ValueError, KeyError, TypeError):
            return  # the turns are all there, so the next fold makes it anew

    def _save(self) -> None:
        if self.options.persist:
            saved = {**formats.SUMMARY.stamp, "summary": self._summary, "summarised": self._summarised}
            write_atomic(self._path, json.dumps(saved, ensure_ascii=False))
