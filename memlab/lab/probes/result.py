"""What became of one probe under one strategy: the verdict on its reply, and how each verdict is shown."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from statistics import mean
from typing import Literal

from pydantic import BaseModel

from memlab.base.formatting import listed
from memlab.builtin.marking import abstains, answer_words, gives_outdated
from memlab.conversation.scenario import Probe
from memlab.conversation.sent import Sent
from memlab.lab.probes.delivery import gives_answer, items_of
from memlab.models.calls import Call

Cause = Literal["overflow", "lost-at-restart", "not-stored", "not-retrieved", "still-sent"]
Verdict = Literal["right", "stale", "misread", "invented", "error", "unscored"] | Cause
NEVER_SAID = "No turn before it says its answer. Correct the answer, or name the evidence that it is inferred from."
NEEDS_A_JUDGE = "Its answer is a rubric, so only a model judge can grade the reply."
BLACK, WHITE = "#16181D", "#FFFFFF"
_READER, _MEMORY = "The reader's fault:", "The memory's fault:"


class ProbeResult(BaseModel):
    probe: str
    sent: Sent
    context_tokens: int
    delivered: bool | None = None
    evidence_recall: float | None = None
    said: bool = True
    """False if no turn says its answer and it names no evidence, so that no context could deliver it."""
    conflicting: bool = False
    """It was delivered beside an outdated value, with nothing to show which is current."""
    cause: Cause | None = None
    """Why it was not delivered, or that a value was sent which had lapsed or was to be forgotten."""
    verdict: Verdict = "unscored"
    answer: str | None = None
    f1: float | None = None
    note: str = ""
    """What failed, or why it is not scored."""
    scorable: bool = True
    calls: list[Call] = []

    @property
    def asked(self) -> bool:
        return self.answer is not None or self.verdict == "overflow"


def overflow(result: ProbeResult, probe: Probe, reason: str) -> None:
    """Mark a probe whose prompt the model cannot take. It delivers nothing."""
    result.verdict = result.cause = "overflow"
    result.note = reason
    if probe.answers:
        result.delivered = False
    if probe.answers and not probe.need:
        result.f1 = 0.0
        result.evidence_recall = 0.0 if probe.evidence else None


def mark(result: ProbeResult, probe: Probe, answer: str, language: str | None = None) -> None:
    """Give a probe's result its answer, and the verdict on it. A known fault of the memory outranks the reader's."""
    result.answer = answer
    if probe.match == "rubric":
        result.verdict, result.note = result.cause or "unscored", NEEDS_A_JUDGE
        return
    has_current = gives_answer(answer, probe, language)
    stale = gives_outdated(answer, probe.stale, probe.answers, history_allowed=has_current)
    if not probe.answers:
        result.verdict = "right" if abstains(answer) and not stale else result.cause or "invented"
    elif has_current and not stale:
        result.verdict = "right"
    elif not result.said:
        result.verdict, result.note = "unscored", NEVER_SAID
        return
    else:
        result.verdict = result.cause or ("stale" if stale else "misread")
    result.f1 = max((_f1(answer, accepted, probe) for accepted in probe.answers), default=None)


def token_f1(reply: str, expected: str) -> float:
    said, wanted = Counter(answer_words(reply)), Counter(answer_words(expected))
    shared = (said & wanted).total()
    return 2 * shared / (said.total() + wanted.total()) if shared else 0.0


def _f1(reply: str, accepted: str, probe: Probe) -> float:
    """For a list, this is LoCoMo's mean, over the expected items, of the best F1 of an item of the reply."""
    return mean(
        max((token_f1(said, item) for said in items_of(reply, probe)), default=0)
        for item in items_of(accepted, probe) or [""]
    )


@dataclass(frozen=True)
class Look:
    sign: str
    word: str
    colour: str
    meaning: str
    ink: str = BLACK

    @property
    def badge(self) -> str:
        """The sign and the word as HTML, with the meaning on hover."""
        style = f"background:{self.colour};color:{self.ink};border-radius:4px;padding:0 .35em;white-space:nowrap"
        return f'<span style="{style}" title="{escape(self.meaning)}">{self.sign} {self.word}</span>'


# Green is a memory that did its job, however pale the reader left it. Only the memory's misses are dark.
LOOKS = {
    "right": Look("✓", "right", "#6FCB9B", "The reply holds an accepted answer."),
    "delivered": Look("●", "delivered", "#B5E3CB", "The context held the fact; no reply has been scored."),
    "misread": Look("≈", "misread", "#E6F4EC", f"{_READER} the context held the fact, and the reply missed it."),
    "stale": Look("◷", "stale", "#E6F4EC", f"{_READER} the context held the new value, and the reply gave the old."),
    "invented": Look("!", "invented", "#E6F4EC", f"{_READER} it was never said, and the reply made something up."),
    "conflicting": Look("⇄", "two values", "#F2CB6C", "Delivered, but an outdated value stands beside it as current."),
    "not-retrieved": Look("?", "not fetched", "#B4530A", f"{_MEMORY} it was stored, but not fetched.", WHITE),
    "not-stored": Look("∅", "not stored", "#B3261E", f"{_MEMORY} it was dropped or never kept.", WHITE),
    "lost-at-restart": Look("↻", "restart", "#6B3FA0", f"{_MEMORY} a restart wiped it.", WHITE),
    "still-sent": Look("⌫", "still sent", "#7A4A1E", f"{_MEMORY} it sent a lapsed or forgotten value.", WHITE),
    "overflow": Look("≫", "overflow", "#A02672", f"{_MEMORY} the prompt was too long for the model.", WHITE),
    "error": Look("⚠", "error", "#B9BDC6", "A call failed. This probe counts for no strategy."),
    "unscored": Look("–", "unscored", "#D5D8DF", "It was not asked, or cannot be scored."),
}


def state_of(result: ProbeResult) -> str:
    """Give the verdict, unless a conflict in the context or a delivery that was not read says more."""
    if result.conflicting and result.verdict not in ("error", "overflow"):
        return "conflicting"
    return "delivered" if result.verdict == "unscored" and result.delivered else result.verdict


def legend(results: Iterable[ProbeResult], restarts: bool) -> str:
    """Explain the verdicts that these results have, as HTML in two columns."""
    states = set(map(state_of, results))
    entries = [f"{look.badge} {escape(look.meaning)}" for state, look in LOOKS.items() if state in states]
    if restarts:
        entries.append("↻ before a question: it was asked after a restart.")
    cells = "".join(f"<div>{entry}</div>" for entry in entries)
    return f'<div style="display:grid;grid-template-columns:1fr 1fr;gap:.2em 1em;font-size:.85rem">{cells}</div>'


def expected(probe: Probe) -> str:
    """Say what a right reply gives, as in `“Porto” (no longer Leeds)`."""
    answers = " or ".join(f"“{answer}”" for answer in probe.answers) or "that it is not known"
    return f"{answers} (no longer {listed(probe.stale)})" if probe.stale else answers
