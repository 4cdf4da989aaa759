"""Fitting memory into a budget."""

from collections.abc import Iterable
from dataclasses import replace

from memlab.conversation.context import (
    Context,
    Count,
    History,
    Note,
    cut,
    history_tokens,
    line,
    longest_fitting,
    notes_tokens,
)


def less(budget: int | None, spent: int) -> int | None:
    return None if budget is None else max(budget - spent, 0)


def fill(ranked: Iterable[Note], budget: int | None, count: Count) -> list[Note]:
    """Take the best notes that fit, in their order. One that is too large is passed over for smaller ones."""
    if budget is None:
        return list(ranked)
    taken = []
    for note in ranked:
        if (size := count(line(note.text))) <= budget:
            budget -= size
            taken.append(note)
    return taken


def headed(heading: str, ranked: Iterable[Note], budget: int | None, count: Count) -> list[Note]:
    """Take the notes that fit under a heading, which is left out when none does."""
    notes = fill(ranked, less(budget, count(line(heading))), count)
    return [Note(heading), *notes] if notes else []


def in_order(notes: Iterable[Note]) -> list[Note]:
    """Put headings first and then the oldest notes, so that the later of two values reads as the newer."""
    return sorted(notes, key=lambda note: note.turns[0] if note.turns else -1)


def cut_to_fit(note: Note, budget: int | None, count: Count) -> list[Note]:
    if budget is None or count(line(note.text)) <= budget:
        return [note]
    length = longest_fitting(lambda n: line(cut(note.text, n)), budget, count)
    return [replace(note, text=cut(note.text, length))] if length > 0 else []


def within_budget(context: Context, budget: int | None, count: Count) -> Context:
    """Cut a context to the budget. Stable memory is served first, then retrieved, then the newest turns."""
    if budget is None or context.tokens(count) <= budget:
        return context
    stable: list[Note] = []
    for note in context.stable:
        stable += cut_to_fit(note, budget - notes_tokens(stable, count), count)
    budget -= notes_tokens(stable, count)
    retrieved = fill(context.retrieved, budget, count)
    budget -= notes_tokens(retrieved, count)
    history = context.history
    if history_tokens(history, count) > budget:
        if not isinstance(history, History):
            history = History(count)
            history.extend(context.history)
        history = history.last(None, budget)
    return replace(context, stable=stable, history=history, retrieved=retrieved)
