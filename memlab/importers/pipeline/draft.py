"""A conversation while it is being read. Formats say what happened; this makes the turns and sessions."""

import re
from collections import Counter, defaultdict, deque
from datetime import UTC, datetime, timedelta
from typing import Any

from memlab.base.errors import MemlabError
from memlab.base.formatting import clipped, listed
from memlab.conversation.scenario import END, Compaction, Scenario, parse_scenario
from memlab.importers.pipeline import left_out, speakers
from memlab.importers.pipeline.dates import in_zone, parse_local
from memlab.importers.pipeline.imported import CHOOSE_USER
from memlab.importers.pipeline.turns import OpenCall, OpenRequest, OpenTurn
from memlab.importers.pipeline.usage import added, definitions_in, usage_in
from memlab.importers.pipeline.values import Record, as_arguments, as_text, keyword

NO_NAME = "unnamed"
SESSION_GAP = timedelta(hours=4)

_INTERLEAVED = "Other turns stand between a tool call and its result, so a subagent may have been read as the user."
_SENTENCE_ENDS = tuple(".!?:。！？")
_TAG = "(?:think|thinking|thought|reasoning)"
# Open-weight models write reasoning before the reply. It may be cut off, or its opening tag may be in the prompt.
_REASONING = re.compile(rf"\s*<({_TAG})>.*?(?:</\1>|\Z)|(?:(?!<{_TAG}>|```).)*?(?:\n</{_TAG}>|</{_TAG}>\n)", re.DOTALL)
_CUT_CODE = re.compile(r" (?=\S*\d)[!-~]{10,}…$")  # half of an API key would no longer be recognised as one
_ENCODED_STARTS = ("base64,", "iVBORw0KGgo", "/9j/", "R0lGOD", "UklGR", "JVBERi")  # PNG, JPEG, GIF, WebP and PDF
_ENCODED = re.compile(rf"(?:data:[\w/+.-]+;)?(?:{'|'.join(_ENCODED_STARTS)})[\w+/\\]{{100,}}={{0,2}}", re.ASCII)


class Draft:
    def __init__(self, format: str = "", title: Any = None, date: Any = None) -> None:
        self.format = format
        self.title = as_text(title).strip()
        self.fields: Record = {}  # further scenario fields, such as speakers and probes
        self.left_out = left_out.LeftOut()
        self.people: list[str] = []  # if several speak on the user's side
        self.user = ""
        self.is_subagent = False
        self._warnings: list[str] = []
        self._instructions: dict[str, None] = {}
        self._sessions: list[tuple[datetime | None, list[OpenTurn]]] = []
        self._definitions: dict[str, Record] = {}
        self._turns: list[OpenTurn] = []
        self._call_count = 0
        self._session_ended = True
        self._now: datetime | None = None
        self._stamp: datetime | None = None  # the time of a message, until a request takes it
        self._last_spoken: datetime | None = None
        self._in_request = self._is_unbilled = False
        self._chunks: list[str] = []  # of the assistant's text, while nothing else has followed it
        self._calls_by_id: dict[str, deque[OpenCall]] = defaultdict(deque)
        self._calls_by_name: dict[str, deque[OpenCall]] = defaultdict(deque)  # this turn's; "" lists them all
        self._unknown_role = ""
        self._reasoning_chars = 0  # this and the compaction wait for the next request that is billed
        self._compaction: Compaction | None = None
        self.new_session(date)

    def at(self, date: Any) -> None:
        """Set the time of the messages that follow."""
        if date and not (isinstance(date, str) and date.isspace()):
            moment = parse_local(date)
            if moment is None:
                self.left_out.count(left_out.DATES)
            self._now, self._stamp = moment or self._now, moment

    def new_session(self, date: Any) -> None:
        self._session_ended, self._now = True, None
        self.at(date)
        self._stamp = None

    def offer_tools(self, request: Record) -> None:
        """Keep the tool definitions that a request holds."""
        self._definitions |= {tool["name"]: tool for tool in definitions_in(request)}

    def bill(self, message: Record, may_lead: bool = False) -> None:
        """Add usage to what was just read, or else to the next request. In some logs it `may_lead` its reply."""
        if usage := usage_in(message):
            turn = self._turn(user_speaks=False)
            self._in_request = self._is_unbilled and not (may_lead and turn.requests and turn.requests[-1].usage)
            request = self._request(turn)
            request.usage = added(request.usage, usage)
            request.reasoning_chars += self._reasoning_chars
            request.compaction = self._compaction or request.compaction
            self._reasoning_chars, self._compaction = 0, None
            self._in_request = self._is_unbilled = False

    def reasoned(self, text: Any, block: Any = None) -> None:
        """Leave out a text of reasoning, or the block that holds it, and keep its length for the bill."""
        if text or block:
            self.left_out.count(left_out.REASONING)
            self.left_out.excuse(text, block)
            self._reasoning_chars += len(text) if isinstance(text, str) else 0

    def summarised(self, summary: Any, kept_steps: int = 0) -> None:
        """Note that the agent put a summary in the place of its history, all but the newest `kept_steps` steps."""
        self.left_out.put_aside(left_out.SUMMARIES, summary or "(empty)")
        self._compaction = Compaction(summary=as_text(summary), kept_steps=kept_steps)

    def cleared(self, call_ids: list[Any]) -> None:
        """Note that the agent cleared the results of these calls from its history."""
        numbers = [call.number for call_id in call_ids for call in self._calls_by_id.get(as_text(call_id), ())]
        so_far = self._compaction or Compaction()
        self._compaction = so_far.model_copy(update={"cleared_calls": (*so_far.cleared_calls, *numbers)})

    def new_request(self) -> None:
        """Note that the model was called again, so its next tool call is not parallel to the last."""
        self._in_request = False

    def say(self, side: str, text: str, name: str = "") -> str:
        """Add a text, and give its place as evidence names it (`t3.user`), or nothing if it is in no turn."""
        if side == "assistant" and "<" in text and (reasoning := _REASONING.match(text)):
            self.left_out.put_aside(left_out.REASONING, text)
            self._answer()  # if the reasoning was cut off there is no reply, but the turn is over
            text = text[reasoning.end() :]
        if not text.strip():
            return ""
        text = self._kept(text)
        if side == "system":
            self._instruct(text.strip())
            return ""
        if side == "user":
            self._turn(user_speaks=True).user.append((name, text.strip()))
        else:
            request, self._chunks = self._answer(), [text]
            request.texts.append(self._chunks)
        return f"{self._turns[-1].id}.{side}"

    def say_chunk(self, text: str) -> None:
        """Add what may be the next piece of a streamed reply. Two whole sentences stay two texts."""
        if text and self._chunks and _continues(self._chunks[-1], text):
            self._chunks.append(self._kept(text))
        else:
            self.say("assistant", text)

    def call(
        self, name: Any, arguments: Any, call_id: Any = None, result: str | None = None, failed: bool = False
    ) -> None:
        """Add a tool call, with its result where the same record holds that too."""
        request = self._answer()
        self._call_count += 1
        self.left_out.excuse(arguments)
        call = OpenCall(as_text(name).strip() or NO_NAME, as_arguments(arguments), self._turns[-1].id, self._call_count)
        request.calls.append(call)
        self._in_request = True
        self._calls_by_id[as_text(call_id)].append(call)
        self._calls_by_name[call.name].append(call)
        self._calls_by_name[""].append(call)
        if result is not None:
            call.results, call.failed = [self._kept(result)], failed

    def result(self, content: Any, call_id: Any = None, name: Any = None, failed: bool = False) -> None:
        """Answer the call with this id; without one, this turn's oldest open call of that name."""
        self._in_request = False
        call = self._open_call(as_text(call_id), as_text(name).strip())
        if call is None:
            self.left_out.count(left_out.LONE_RESULTS)
        else:
            call.results.append(self._kept(as_text(content)))
            call.failed = failed
            if call.turn_id != self._turns[-1].id and self._turns[-1].calls:
                self.warn(_INTERLEAVED)

    def further_result(self, content: str, failed: bool = False) -> None:
        """Add to the result of this turn's latest call, where one call is answered by several messages."""
        self._in_request = False
        calls = self._turns[-1].calls if self._turns else []
        if calls:
            calls[-1].results.append(self._kept(content))
            calls[-1].failed |= failed
        else:
            self.left_out.count(left_out.LONE_RESULTS)

    def ask(self, question: str, answers: list[str], evidence: list[str | None], **details: Any) -> None:
        """Add a benchmark's question as a probe at the end. None stands for evidence that names no message."""
        self.left_out.count(left_out.EVIDENCE, evidence.count(None))
        places = list(dict.fromkeys(filter(None, evidence)))
        probe = {"question": question, "answers": answers, "evidence": places, "after": END}
        self.fields.setdefault("probes", []).append(probe | details)

    def speaking_side(self, role: Any) -> str:
        """Give the side of a role in a format that has no tool messages. A role without one is listed as unknown."""
        side = speakers.side_of(role)
        if side in ("", "tool"):
            self.unknown_role(role)
            return ""
        return side

    def unknown_role(self, role: Any) -> None:
        name = keyword(as_text(role)) or "(none)"
        self._unknown_role = self._unknown_role or name
        self.left_out.count(left_out.Reason(f"Messages with the role {name[:40]!r}", "memlab does not know it"))

    def warn(self, sentence: str) -> None:
        """Say what must not be missed. It goes with the scenario into every verdict."""
        self._warnings += ["".join(c if c.isprintable() else " " for c in sentence)] if sentence else []

    def finish(self, user: str = "") -> Scenario | None:
        """Give the scenario, or None if nothing was said. `user` names whose memory it is, if several people speak."""
        turns = self._turns
        if not self._check_sides(turns):
            return None
        self._name_the_group(turns, user)
        self.left_out.count(left_out.MISSING_RESULTS, sum(not call.results for turn in turns for call in turn.calls))
        is_logged = any(request.logged for turn in turns for request in turn.requests)
        scenario = {
            "title": self.title or _title(turns),
            "instructions": "\n\n".join(self._instructions),
            "warnings": list(dict.fromkeys(self._warnings)),
            "restart_between_sessions": False,
            "tool_definitions": list(self._definitions.values()),
            "sessions": [
                {"date": date and _shown(date, date), "turns": [turn.fields(is_logged) for turn in session]}
                for date, session in self._sessions
            ],
        }
        return parse_scenario(scenario | self.fields, "it")

    def _check_sides(self, turns: list[OpenTurn]) -> bool:
        """Tell whether anything was said, and warn if only one side says it."""
        asked, answered = sum(len(turn.user) for turn in turns), any(turn.is_answered for turn in turns)
        if self._unknown_role and not (asked and answered):
            raise MemlabError(
                f"the role {self._unknown_role[:40]!r} is not known, so it is unclear who speaks. "
                "Use user, assistant, system or tool."
            )
        if (answered and not asked) or (asked > 1 and not answered):
            self.warn(f"Nothing that the {'assistant' if asked else 'user'} says was found. Check the first turns.")
        return bool(asked or answered)

    def _turn(self, user_speaks: bool) -> OpenTurn:
        turn = None if self._session_ended else self._turns[-1]
        if turn is None or (user_speaks and turn.is_answered):
            if turn is None or _is_long_after(self._last_spoken, self._now):
                self._sessions.append((self._now, []))
            turn = OpenTurn(f"t{len(self._turns) + 1}")
            self._turns.append(turn)
            self._sessions[-1][1].append(turn)
            self._session_ended = self._in_request = False
            self._calls_by_name.clear()
            self._calls_by_id.pop("", None)
        self._last_spoken, self._chunks = self._now, []
        return turn

    def _answer(self) -> OpenRequest:
        """Give the request to which the assistant's next text or call belongs."""
        turn = self._turn(user_speaks=False)
        turn.is_answered = True
        return self._request(turn)

    def _request(self, turn: OpenTurn) -> OpenRequest:
        """Give the turn's open request. Texts share one with the calls that follow them, or else are the reply."""
        if not turn.requests or (turn.requests[-1].calls and not self._in_request):
            turn.requests.append(OpenRequest())
        request, self._is_unbilled = turn.requests[-1], True
        if self._stamp and not (request.time and (request.texts or request.calls)):
            request.time, self._stamp = _shown(self._stamp, self._sessions[-1][0]), None
        return request

    def _open_call(self, call_id: str, name: str) -> OpenCall | None:
        if call_id in self._calls_by_id and call_id:
            # Some servers use the same ids again; then this turn's first open call is meant.
            same_id = self._calls_by_id[call_id]
            while len(same_id) > 1 and (same_id[0].results or same_id[0].turn_id != self._turns[-1].id):
                same_id.popleft()
            return same_id[0]
        # An id that no call has can only mean a call that has none.
        waiting = self._calls_by_id[""] if call_id else self._calls_by_name[name]
        while waiting and waiting[0].results:
            waiting.popleft()
        return waiting[0] if waiting else None

    def _instruct(self, text: str) -> None:
        if not self._sessions or not self._instructions:
            self._instructions[text] = None
        elif text not in self._instructions:
            self.left_out.put_aside(left_out.LATER_PROMPTS, text)

    def _kept(self, text: str) -> str:
        """Account for a text, and take out the bytes of pictures, which would count as thousands of tokens."""
        self.left_out.accounted_for.append(text)
        if any(map(text.__contains__, _ENCODED_STARTS)):  # far quicker than the pattern
            text, pictures = _ENCODED.subn("[media]", text)
            self.left_out.count(left_out.MEDIA, pictures)
        return text

    def _name_the_group(self, turns: list[OpenTurn], wanted: str) -> None:
        """Where several people speak, one is the user and the others are quoted by name."""
        names = [name for turn in turns for name, _ in turn.user if name]
        counts = Counter(name.casefold() for name in names)
        if len(counts) < 2:
            return
        spellings = {name.casefold(): name for name in reversed(names)}
        user = max(counts, key=lambda key: (key == wanted.strip().casefold(), counts[key]))
        self.people, self.user = [spellings[key] for key in counts], spellings[user]
        self.fields["speakers"] = self.fields.get("speakers", {}) | {"user": self.user}
        for turn in turns:
            turn.user = [(n, text if n.casefold() in ("", user) else speakers.quoted(n, text)) for n, text in turn.user]
        if self.user.casefold() != wanted.strip().casefold():
            group = clipped(listed(self.people), 200)
            self.warn(
                f"Several people speak: {group}. The memory is {self.user}'s, and the others are quoted. {CHOOSE_USER}"
            )


def _title(turns: list[OpenTurn]) -> str:
    """Take the user's first words. A command such as `/model` says nothing of what the conversation is about."""
    texts = [text for turn in turns for _, text in turn.user] or ["Untitled"]
    words = (re.sub(r"\A/[\w:-]+ *$", "", text, flags=re.MULTILINE).strip() for text in texts)
    return _CUT_CODE.sub("…", clipped(next(filter(None, words), texts[0])[:1000], 60))


def _shown(moment: datetime, session_start: datetime | None) -> datetime:
    """Give a time on the clock of the place where its session began, so that "today" is the speaker's day."""
    return in_zone(moment, (session_start or moment).tzinfo) - timedelta(microseconds=moment.microsecond)


def _is_long_after(before: datetime | None, now: datetime | None) -> bool:
    if not (before and now):
        return False
    is_same_clock = before.tzinfo is now.tzinfo
    return (now - before if is_same_clock else in_zone(now, UTC) - in_zone(before, UTC)) >= SESSION_GAP


def _continues(before: str, after: str) -> bool:
    """Tell whether two texts meet inside a word or a sentence, or bring their own space."""
    if before[-1].isspace() or after[0].isspace() or (before[-2:-1] + after[0]).isdigit():
        return True
    return after[0].islower() or not (after[0].isupper() or before.endswith(_SENTENCE_ENDS))
