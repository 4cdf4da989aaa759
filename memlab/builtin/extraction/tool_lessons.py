"""What tool calls teach: what failed and what mended it, which patterns worked, and which tables there are."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

from memlab.base.formatting import clipped
from memlab.base.text import sentences
from memlab.builtin.extraction.lessons import Candidate, figures_in, without_references
from memlab.conversation.context import Exchange, call_line, result_line
from memlab.conversation.scenario import ToolCall

SQL = re.compile(r"\s*(?:select|with)\b.*\bfrom\b", re.IGNORECASE | re.DOTALL)

_ERROR = re.compile(
    r"\W*(?:\w*(?:error|exception)\b(?!s|\W+(?:null|none|false|0\b))|traceback|fatal|failed\b(?!\W+(?:0|false))|"
    r"invalid|(?:http )?[45]\d\d [a-z]{2,} ?(?:request|found|many|server|unavailable|entity)|(?:permission|"
    r"access) denied|(?:ok|success)\W+false|status\W+(?:error|failed))",
    re.IGNORECASE,
)
_NOTHING = re.compile(
    r"\W*(?:null|none|nothing(?: \w+)?|empty(?: \w+)?|not found)?\W*$|\W*(?:(?:found|returned|there (?:are|"
    r"were)) )?(?:no|0|zero) (?:\w+ ){0,2}(?:results?|rows?|match\w*|hits?|records?|items?|entries|data|found|"
    r"available|returned)\b|\W*(?:no|0) \w+\W*$",
    re.IGNORECASE,
)
_PASSING = re.compile(
    r"time[d ]*out|rate.?limit|too many requests|unavailable|try again|temporar|\b(?:429|50[234])\b", re.I
)
_LONGEST_ERROR = 160
_GUIDES = re.compile(
    r"\b(?:must|needs?|needed|requires?|required|expects?|expected|only|use|wants?|takes?|accepts?|instead|ha[sd] to|"
    r"turns out|(?:is|are) (?:called|named|listed|filed|stored|indexed|under)|limit\w*|max\w*|deprecated|"
    r"not (?:allowed|supported))\b",
    re.IGNORECASE,
)
_LITERAL = re.compile(r"'(?:[^']|'')*'|(?<![\w.])\d+(?:\.\d+)?\b")
_DIGITS = re.compile(r"(?<!\d)(?!(?:19|20)\d\d(?:\d{4})?\b)\d{4,}")  # but no year or date
_TABLE = re.compile(r"(\w+)\s*\(((?:[^()]|\([^()]*\))*,(?:[^()]|\([^()]*\))*)\)")
_SHORT_VALUE = 60
_SHORTENED = 0.6


@dataclass(frozen=True)
class _Attempt:
    call: ToolCall
    turn: Exchange

    @property
    def failed(self) -> bool:
        return self.call.failed or bool(_ERROR.match(self.call.result[:200]))

    @property
    def empty(self) -> bool:
        return not self.failed and _is_nothing(self.call.result)

    @property
    def worked(self) -> bool:
        return not (self.failed or self.empty)

    @property
    def trace(self) -> str:
        call = self.call
        return call_line(call.name, call.args) + result_line(clipped(call.result, 120), call.failed)


def lessons_from_calls(turns: Sequence[Exchange], earlier: Sequence[Exchange]) -> list[Candidate]:
    """Give what the turns' calls teach. A call that failed in an `earlier` turn may be mended in them."""
    steps = [_Attempt(call, turn) for turn in [*earlier, *turns] for call in turn.tools]
    found, mended = [], set()
    for place, step in enumerate(steps):
        if step.worked:
            found += _from_success(step)
            continue
        later = [other for other in steps[place + 1 : place + 8] if other.turn.position - step.turn.position <= 1]
        fix = _fix_for(step, later)
        if fix is None:
            found.append(_from_failure(step, []))
            continue
        searched_again = step.empty and place + fix in mended
        failed_again = _PASSING.search(step.call.result) and not all(other.worked for other in later[:fix])
        if not (searched_again or failed_again):  # then another failure before the same fix says it better
            mended.add(place + fix)
            found.append(_from_failure(step, later[: fix + 1]))
    fresh = {turn.position for turn in turns}
    return [candidate for candidate in found if candidate.turns[-1] in fresh]


def _is_nothing(result: str) -> bool:
    try:
        data = json.loads(result) if len(result) < 400 else None
    except ValueError:
        data = None
    if isinstance(data, dict) and (lists := [value for value in data.values() if isinstance(value, list)]):
        return not any(lists)
    if isinstance(data, dict):
        return all(value in (0, None, "", {}) for value in data.values())
    return bool(_NOTHING.match(result[:200]))


def _fix_for(step: _Attempt, later: list[_Attempt]) -> int | None:
    """Find the later call that did what this one could not: the same tool, or else the next one in the turn."""
    for n, other in enumerate(later):
        if other.worked and other.call.name == step.call.name:
            same_turn = other.turn is step.turn
            if (same_turn and not (other.call.parallel and step.empty)) or (not same_turn and _retries(step, other)):
                return n
    return next((n for n, o in enumerate(later) if o.worked and not o.call.parallel and _retries(step, o, True)), None)


def _retries(step: _Attempt, other: _Attempt, another_tool: bool = False) -> bool:
    """Say whether a call is a second try, and not just the next request."""
    if other.turn is step.turn:
        return True
    if step.call is not step.turn.tools[-1]:
        return False
    hinted = re.search(r"\b(?:try|again|instead|retry|use|should|called|under|needs?|has to)\b", other.turn.user, re.I)
    return bool(hinted or (step.failed and not another_tool))


def _from_failure(step: _Attempt, following: list[_Attempt]) -> Candidate:
    call, place = step.call, step.turn.position
    error = _error(step, following[-1].call if following else None)
    outcome = f"failed ({error})" if step.failed else "found nothing"
    if not following:
        guides = step.failed and _GUIDES.search(error) and not _PASSING.search(error)
        why_not = "" if guides else "Nothing showed what would work"
        return Candidate(
            "lesson", f"{call.name} {outcome}", (place,), 0.6 if guides else 0, step.trace, why_not=why_not
        )
    fix = following[-1]
    first = [other.call.name for other in following[:-1] if other.worked and other.call.name != call.name]
    if fix.call.name != call.name:
        text = f"{call.name} {outcome}; {_pattern(fix.call)} worked instead"
    else:
        before, after = _differences(call.args, fix.call.args, masked=bool(first))
        remedy = " and ".join(filter(None, [f"calling {first[-1]} first" if first else "", after]))
        text = f"{call.name}{before} {outcome}; {remedy or 'the same call again'} worked"
    if (step.empty or not _GUIDES.search(error)) and (explanation := _explanation(fix)):
        text += f". {explanation}"
    text = _without_ids(text, call, fix.call)
    turns = tuple(dict.fromkeys((place, fix.turn.position)))
    sure = 0.6 if _PASSING.search(error) and call.args == fix.call.args else 0.9 if step.failed else 0.8
    return Candidate("lesson", text, turns, sure, step.trace + fix.trace)


def _without_ids(text: str, failed: ToolCall, fix: ToolCall) -> str:
    """Blank the digits of ids, as in ORD-#####. The form is the lesson, and the digits belong to one request."""
    old, new = (
        {run for value in call.args.values() if isinstance(value, str) for run in _DIGITS.findall(value)}
        for call in (failed, fix)
    )
    for run in sorted(old | new, key=len, reverse=True):
        if len(run) > 4 or (run in old and any(run in other for other in new)):
            text = re.sub(rf"(?<!\d){run}(?!\d)", "#" * len(run), text)
    return text


def _error(step: _Attempt, fix: ToolCall | None) -> str:
    """Give a call's error, without the ids that belong to this one call."""
    text = step.call.result.strip()
    if text.startswith("Traceback") or (len(text) > _LONGEST_ERROR and "\n" in text and text[0] not in "{["):
        lines = text.splitlines()  # a program's output ends on its error, or on a tally after it
        text = next((row for row in reversed(lines) if re.search(r"(?i)(?:error|exception)\b:? ", row)), lines[-1])
    text = re.sub(r'^\W*error\W+|[{}"]', "", text, flags=re.IGNORECASE)
    for name, value in step.call.args.items():
        if (fix is None or fix.args.get(name) == value) and without_references(str(value)) != str(value):
            text = text.replace(str(value), "…")
    return clipped(text, _LONGEST_ERROR).rstrip(".").replace(": ", ", ")


def _differences(old: dict[str, Any], new: dict[str, Any], masked: bool) -> tuple[str, str]:
    """Describe the arguments that differ, before and after. The rest are this request's own values."""
    before, after = [], []
    for name in dict.fromkeys([*old, *new]):
        was, now = old.get(name), new.get(name)
        if was == now:
            continue
        if isinstance(was, dict) and isinstance(now, dict):
            inner = _differences(was, now, masked)
            before += [inner[0].removeprefix(" with ")] if inner[0] else []
            after.append(inner[1])
        elif isinstance(was, str) and isinstance(now, str) and max(len(was), len(now)) > _SHORT_VALUE:
            gone, come = _changed_words(was, now)
            if len(now) < _SHORTENED * len(was) and not SQL.match(now):  # prose, whose words are this request's own
                gone, come = "", ""
                after.append(f"a shorter {name}")
            before += [f'"{gone}"'] if gone else []
            after += [f'"{come}"' if come else "leaving that out"] if gone or come else []
        else:
            before += [_argument(name, was, masked)] if name in old else []
            after += [_argument(name, now, masked)] if name in new else []
    remedy = ", ".join(after) or ("leaving that out" if before else "")
    return f" with {', '.join(before)}" if before else "", remedy


def _changed_words(old: str, new: str) -> tuple[str, str]:
    own = figures_in(old) & figures_in(new)
    was, now = (["…" if figures_in(word) & own else word for word in text.split()] for text in (old, new))
    gone, come = [], []
    for group in SequenceMatcher(None, was, now, autojunk=False).get_grouped_opcodes(1):
        edits = [edit for edit in group if edit[0] != "equal"]
        gone.append(" ".join(was[edits[0][1] : edits[-1][2]]))
        come.append(" ".join(now[edits[0][3] : edits[-1][4]]))
    return clipped(" … ".join(dict.fromkeys(filter(None, gone))), 90), clipped(
        " … ".join(dict.fromkeys(filter(None, come))), 120
    )


def _argument(name: str, value: Any, masked: bool = False) -> str:
    if isinstance(value, list) and len(value) > 3:
        return f"{len(value)} {name}"
    text = clipped(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), _SHORT_VALUE)
    text = without_references(text) if masked else text
    return f'{name}="{text}"' if isinstance(value, str) else f"{name}={text}"


def _explanation(fix: _Attempt) -> str:
    """Find the assistant's own sentence on why the call failed, if it holds none of the data."""
    data = figures_in(fix.call.result)
    for sentence in sentences(fix.turn.assistant)[:6]:
        about_the_call = re.search(
            r"\b(?:tool|search|system|api|index\w*|quer\w+|catalog\w*|filter\w*|call\w*)\b", sentence
        )
        if about_the_call and _GUIDES.search(sentence) and not figures_in(sentence) & data and len(sentence) <= 140:
            return sentence.rstrip(".")
    return ""


def _from_success(step: _Attempt) -> list[Candidate]:
    """A bare signature, such as `search(query)`, teaches nothing that the tool's own description does not."""
    call, place = step.call, (step.turn.position,)
    found = [Candidate("schema", columns, place, 0.9, step.trace, table) for table, columns in _tables(call)]
    pattern = _pattern(call)
    if not found and (SQL.match(pattern) or "=" in pattern):
        found.append(Candidate("query", pattern, place, 0.7, step.trace))
    if figures_in(call.result):
        found.append(
            Candidate("lesson", f"{call.name}: {clipped(call.result, 120)}", place, 0, why_not="One-time data")
        )
    return found


def _pattern(call: ToolCall) -> str:
    """Write the call without its values, except those that name an option."""
    for value in call.args.values():
        if isinstance(value, str) and SQL.match(value):
            return clipped(_LITERAL.sub("?", value), 240)
    option = re.compile(r"[a-z]+(?:_[a-z]+)+")
    shown = [
        _argument(name, value) if isinstance(value, bool) or option.fullmatch(str(value)) else name
        for name, value in call.args.items()
    ]
    return clipped(f"{call.name}({', '.join(shown)})", 240)


def _tables(call: ToolCall) -> Iterator[tuple[str, str]]:
    asked = f"{call.name} {' '.join(map(str, call.args.values()))}"
    if not re.search(r"schema|describe|columns|table_info", asked, re.IGNORECASE):
        return
    for table, listed in _TABLE.findall(call.result[:5000])[:10]:
        yield table, clipped(", ".join(re.findall(r"(?:^|,)\s*([A-Za-z_]\w*)", listed)), 240)
    table = next((value for name, value in call.args.items() if "table" in name and isinstance(value, str)), "")
    if re.fullmatch(r"[\w.]+", table) and re.fullmatch(r"[\w\s,\"'\[\]]+,[\w\s\"'\]]+", call.result[:2000]):
        yield table, clipped(", ".join(re.findall(r"(?:^|,)\W*(\w+)", call.result)), 240)
