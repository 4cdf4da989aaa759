"""Whether a run record hangs together. Its types are checked already; these are the faults that would crash a page."""

import re
from collections.abc import Iterator

from memlab.base.formatting import clipped
from memlab.conversation.sent import Ranges, Sent
from memlab.lab.play.record import RunRecord
from memlab.lab.play.strategy_result import StrategyResult

PLAIN_NAME = re.compile(r"[A-Za-z0-9]{1,64}")
_COLOUR = re.compile(r"#[0-9A-Fa-f]{6}")
_MOST_TOKENS = 10**10
_YEARS = range(2000, 3000)
_REPEATS = 4  # a context may show a turn again, but not without end


def damage(record: RunRecord) -> str:
    """Describe the first fault, or give nothing if there is none."""
    return next(_faults(record), "")


def _faults(record: RunRecord) -> Iterator[str]:
    if not PLAIN_NAME.fullmatch(record.key):
        yield "Its key is not letters and digits"
    if record.started.tzinfo is None or record.started.year not in _YEARS:
        yield "Its start is not a date of our time, with a time zone"
    names = [result.name for result in record.results]
    if not names or len(set(names)) < len(names) or not all(names):
        yield "It must hold at least one strategy, each with its own name"
    if not _all_below(_call_sizes(record), _MOST_TOKENS):
        yield "A model call has a negative or impossible number of tokens"
    for result in record.results:
        for check in (_looks, _lengths, _references, _figures):
            yield from (f"{clipped(result.name, 40)}: {fault}" for fault in check(record, result))


def _looks(record: RunRecord, result: StrategyResult) -> Iterator[str]:
    from plotly.graph_objects import scatter

    if result.store and not PLAIN_NAME.fullmatch(result.store):
        yield "its store is not a plain name"
    if not _COLOUR.fullmatch(result.colour):
        yield f"{clipped(result.colour, 30)!r} is not a colour such as #008B8B"
    try:
        scatter.Marker(symbol=result.marker)
    except ValueError:
        yield f"{clipped(result.marker, 30)!r} is not a marker such as diamond"


def _lengths(record: RunRecord, result: StrategyResult) -> Iterator[str]:
    turns = len(record.exchanges)
    if len(result.turns) > turns or (result.played and len(result.turns) < turns):
        yield f"it has figures for {len(result.turns):,} turns, and the conversation has {turns:,}"
    same_probes = [found.probe for found in result.probes] == [probe.id for probe in record.scenario.probes]
    if (result.played or result.probes) and not same_probes:
        yield "its probes are not those of the scenario"
    if not all(turn.requests for turn in result.turns):
        yield "a turn has no request"


def _references(record: RunRecord, result: StrategyResult) -> Iterator[str]:
    if not result.played and result.by_step and record.settings.live:
        return  # it may have stopped within a turn, and no page shows its contexts
    positions = [*result.held, *(event.turn for event in result.events)]
    given = len(record.given(result)) if _all_below(positions, len(record.exchanges)) else -1
    copies_fit = _all_below([source for source, _ in result.shortened], given)
    if given < 0 or not copies_fit or not all(_within(note.turns, given) for note in result.notes):
        yield "it refers to a turn that the conversation does not have"
    else:
        yield from _contexts(result, given, record.first_copy(result))


def _contexts(result: StrategyResult, given: int, first_copy: int) -> Iterator[str]:
    contexts: list[Sent] = [*(turn.sent for turn in result.turns), *(probe.sent for probe in result.probes)]
    contexts += [request.sent for request in result.requests if request.sent]
    gap = first_copy - given
    for sent in contexts:
        history = [(start - gap, stop - gap) if start >= first_copy else (start, stop) for start, stop in sent.history]
        if not _within(history, given + len(result.shortened)):
            yield "a context refers to a turn that the conversation does not have"
        if not _all_below([*sent.stable, *sent.retrieved], len(result.notes)):
            yield "a context refers to a memory that the record does not hold"


def _figures(record: RunRecord, result: StrategyResult) -> Iterator[str]:
    sizes = [probe.context_tokens for probe in result.probes]
    for turn in result.turns:
        sizes += [turn.instructions, turn.memory, turn.history, turn.message]
        sizes += [size for request in turn.requests for size in (request.input, request.output, request.unchanged)]
    if not _all_below(sizes, _MOST_TOKENS):
        yield "a number of tokens is negative or impossible"
    if not all(0 <= share <= 1 for p in result.probes for share in (p.evidence_recall, p.f1) if share is not None):
        yield "a score is not between 0 and 1"


def _call_sizes(record: RunRecord) -> list[int]:
    calls = record.probe_calls + [call for result in record.results for call in result.calls]
    return [n or 0 for c in calls for n in (c.input_tokens, c.output_tokens, c.reported_input, c.reported_output)]


def _all_below(numbers: list[int], end: int) -> bool:
    return all(0 <= number < end for number in numbers)


def _within(ranges: Ranges, end: int) -> bool:
    in_bounds = all(0 <= start <= stop <= end for start, stop in ranges)
    return in_bounds and sum(stop - start for start, stop in ranges) <= _REPEATS * end
