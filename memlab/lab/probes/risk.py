"""What a strategy puts at risk on a log: the actions that lack something, and the results to fetch again."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain, groupby

from pydantic import BaseModel

from memlab.base.formatting import clipped, listed
from memlab.base.text import sentences
from memlab.builtin.marking import directions, overrules, restates
from memlab.conversation.context import Context, Count, Note, call_line
from memlab.conversation.scenario import Scenario, ToolCall
from memlab.conversation.steps import Request
from memlab.lab.probes.needs import Piece, Use, uses_in
from memlab.lab.probes.values import holds_value

_QUOTED_CHARACTERS, _VALUES_QUOTED = 120, 3
_LACKS_A_VALUE, _LACKS_AN_INSTRUCTION, _HOLDS_A_SUPERSEDED_VALUE = 1, 2, 3
_REPLIES_OVERRULED, _MESSAGES_OVERRULED = 3, 30
"""How many turns back a correction may reach, into the assistant's words and into the user's own."""
_LONGEST_MARKER, _COMPARED_CHARACTERS = 40, 80


class Quote(BaseModel):
    text: str
    turn: int
    """The position of the turn that it is from."""

    def __str__(self) -> str:
        return f"“{clipped(self.text, _QUOTED_CHARACTERS)}” (turn {self.turn + 1:,})"


class Superseded(BaseModel):
    """Something that a request held although the user had overruled it, without the words that did so."""

    old: Quote
    correction: int
    """Its number among the risk's `instructions`."""


class Action(BaseModel):
    """A tool call that used values from further back in the conversation."""

    turn: int
    step: int
    tool: str
    needs: int
    missing: list[Quote] = []
    instructions: int = 0
    """How many instructions, refusals and corrections the user had given in earlier turns."""
    lost: list[int] = []
    """Those that the request lacked, by their numbers among the risk's `instructions`."""
    superseded: list[Superseded] = []

    @property
    def whole(self) -> bool:
        return not self.missing

    @property
    def instructions_kept(self) -> int:
        return self.instructions - len(self.lost)


class Refetch(BaseModel):
    """A tool's result that the agent would have to get again, in one more request before the one that needs it."""

    turn: int
    step: int
    tool: str
    call_tokens: int
    result_tokens: int
    carried: int = 0
    """How many later requests hold the result before it is dropped again."""


@dataclass(frozen=True)
class Case:
    """One loss, told in a sentence."""

    severity: float
    text: str


class Risk(BaseModel):
    """One strategy's losses over every need of a log. Its actions are in the same order for every strategy."""

    actions: list[Action] = []
    instructions: list[Quote] = []
    refetches: list[Refetch] = []

    def worst(self, count: int, beyond: "Risk | None" = None) -> list[Case]:
        """Give the worst cases, each loss once, leaving out what `beyond` lost at the same action.

        What the user said comes before a missing value, because it cannot be fetched again.
        """
        found: dict[str, Case] = {}
        for number, action in enumerate(self.actions):
            shared = dict(beyond._cases(beyond.actions[number])) if beyond else {}
            for loss, case in self._cases(action):
                if loss not in shared and (loss not in found or case.severity > found[loss].severity):
                    found[loss] = case
        return sorted(found.values(), key=lambda case: -case.severity)[:count]

    def _cases(self, action: Action) -> Iterator[tuple[str, Case]]:
        """Give each of an action's losses with its case. Within a kind, an action with more at stake is worse."""
        call = f"In turn {action.turn + 1:,}, the request that called {action.tool}"
        at_stake = 1 - 1 / (1 + action.needs)
        overruled = {item.correction: item.old for item in action.superseded}
        for number in action.lost:
            said = self.instructions[number]
            if number in overruled:
                text = f"{call} held {overruled[number]}, but not the user's correction, {said}."
                yield said.text, Case(_HOLDS_A_SUPERSEDED_VALUE + at_stake, text)
            else:
                yield said.text, Case(_LACKS_AN_INSTRUCTION + at_stake, f"{call} lacked the user's words {said}.")
        if action.missing:
            values = [str(value) for value in action.missing[:_VALUES_QUOTED]]
            if unquoted := len(action.missing) - len(values):
                values.append(f"{unquoted:,} more")
            severity = _LACKS_A_VALUE + 1 - 1 / (1 + len(action.missing))
            yield values[0], Case(severity, f"{call} lacked {listed(values)}.")


class RiskCounter:
    """Counts a risk request by request, over every need and all that the user directed."""

    def __init__(self, scenario: Scenario, count: Count, with_turns: Callable[[list[Note]], list[Note]]) -> None:
        """`with_turns` gives a strategy's notes with the turns that they came from, where they name steps or none."""
        self._turns, self._count, self._with_turns = scenario.turns, count, with_turns
        self._uses: defaultdict[tuple[int, int], list[Use]] = defaultdict(list)
        for use in uses_in(scenario):
            self._uses[use.turn, use.step].append(use)
        self._actions: list[Action] = []
        self._refetches: list[Refetch] = []
        self._held: list[_Held] = []
        self._overruled_by = cache(self._find_overruled)

    def see(self, position: int, step: int, request: Request, refused: bool = False) -> None:
        """Take in the next request. One that the model would have `refused` as too long delivers nothing."""
        self._held = [held for held in self._held if self._still_holds(request, held)]
        for held in self._held:
            held.refetch.carried += 1
        uses = self._uses.get((position, step))
        if not uses:
            return
        pieces = [] if refused else request.remembered()
        missing = [use for use in uses if not holds_value(pieces, use.value, use.meaning)]
        sent = self._sent(request.context) if self._directed and not refused else _Sent()
        for call, group in groupby(uses, lambda use: use.call):
            if call is not None:
                self._actions.append(self._action(list(group), missing, sent))
        if not refused:
            for use in missing:
                self._fetch_again(use)

    def risk(self) -> Risk | None:
        """Give what was counted, or None if the agent needed nothing from a tool or for one."""
        if not any(use.call is not None or use.fetched_in for uses in self._uses.values() for use in uses):
            return None
        return Risk(actions=self._actions, instructions=[said for said, _ in self._directed], refetches=self._refetches)

    @cached_property
    def _directed(self) -> list[tuple[Quote, str]]:
        """The user's instructions, refusals and corrections, each with its kind."""
        return [
            (Quote(text=text, turn=position), kind)
            for position, turn in enumerate(self._turns)
            for text, kind in directions(turn.user)
        ]

    def _sent(self, context: Context) -> "_Sent":
        history = Context(history=context.history).pieces()
        return _Sent(self._with_turns(history), self._with_turns([*context.stable, *context.retrieved]))

    def _action(self, uses: list[Use], missing: list[Use], sent: "_Sent") -> Action:
        first = uses[0]
        # Words that the user said again count once, in the turn that has them last.
        latest = {said.text: n for n, (said, _) in enumerate(self._directed) if said.turn <= first.turn}
        earlier = sorted(n for n in latest.values() if self._directed[n][0].turn < first.turn)
        lost = [n for n in earlier if not sent.holds(self._directed[n][0])]
        held = {n: next(filter(sent.holds, self._overruled_by(n)), None) for n in lost}
        return Action(
            turn=first.turn,
            step=first.step,
            tool=first.tool,
            needs=len(uses),
            missing=[Quote(text=use.value, turn=use.last_seen.turn) for use in uses if use in missing],
            instructions=len(earlier),
            lost=lost,
            superseded=[Superseded(old=old, correction=n) for n, old in held.items() if old],
        )

    def _find_overruled(self, number: int) -> list[Quote]:
        """Give the earlier sentences that a refusal or correction overrules, the newest first."""
        correction, kind = self._directed[number]
        if kind == "instruction":
            return []
        found = []
        for position in reversed(range(max(correction.turn - _MESSAGES_OVERRULED, 0), correction.turn)):
            turn = self._turns[position]
            reply = turn.assistant if correction.turn - position <= _REPLIES_OVERRULED else ""
            said = sentences(f"{turn.user}\n{reply}")
            found += [Quote(text=text, turn=position) for text in said if overrules(correction.text, text)]
        return found

    def _still_holds(self, request: Request, held: "_Held") -> bool:
        """Tell whether a result that was fetched again is still sent. With no later result, it goes with its turn."""
        if held.neighbour is None and request.whole:
            long_enough = (call for call in request.whole[-1].tools if len(call.result) >= _LONGEST_MARKER)
            held.neighbour = next(long_enough, None)
        if held.neighbour:
            return _has_result(request, held.neighbour)
        oldest = self._with_turns(Context(history=request.context.history[:1]).pieces())
        return min([request.turn.position, *(piece.turns[0] for piece in oldest)]) <= held.refetch.turn

    def _fetch_again(self, use: Use) -> None:
        """Count one more request for the result that held a missing need, unless an earlier one brought it back."""
        result = use.fetched_in
        if not (result and result.call) or any(held.has(use) for held in self._held):
            return
        refetch = Refetch(
            turn=use.turn,
            step=use.step,
            tool=result.call.name,
            call_tokens=0 if result.by_agent else self._count(call_line(result.call.name, result.call.args)),
            result_tokens=self._count(result.text),
        )
        self._refetches.append(refetch)
        self._held.append(_Held(result, refetch))


@dataclass
class _Held:
    """A result that was fetched again. The log has no such step, so it goes when the next real result goes."""

    result: Piece
    refetch: Refetch
    neighbour: ToolCall | None = None
    """The first call after it whose result is long enough to be worth clearing."""

    def has(self, use: Use) -> bool:
        return use.fetched_in is self.result or holds_value([Note(self.result.text)], use.value, use.meaning)


def _has_result(request: Request, wanted: ToolCall) -> bool:
    """Tell whether the request holds the call's result. One that is capped counts, so only its start is compared."""
    start = wanted.result[:_COMPARED_CHARACTERS]
    calls = (call for exchange in chain(request.whole, reversed(request.context.history)) for call in exchange.tools)
    return any(call.result.startswith(start) and call.args == wanted.args for call in calls)


@dataclass(frozen=True)
class _Sent:
    """A request's pieces, each with the turns that it came from."""

    verbatim: Sequence[Note] = ()
    notes: Sequence[Note] = ()

    def holds(self, said: Quote) -> bool:
        """Tell whether a piece from the quote's own turn has it word for word, or a note from that turn restates it."""
        if any(said.text in piece.text for piece in self.verbatim if said.turn in piece.turns):
            return True
        return any(_restates(note.text, said.text) for note in self.notes if not note.turns or said.turn in note.turns)


@lru_cache(maxsize=20_000)
def _restates(note: str, said: str) -> bool:
    return said in note or any(restates(sentence, said) for sentence in sentences(note))
