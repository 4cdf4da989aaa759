"""What each verdict means, in the words that pages and reports use."""

from dataclasses import dataclass

from memlab.probes.result import ProbeResult


@dataclass(frozen=True)
class Look:
    sign: str
    word: str
    colour: str
    meaning: str


LOOKS = {
    "right": Look("✓", "right", "#7FD1A8", "The reply holds an accepted answer."),
    "delivered": Look("●", "delivered", "#C4E8D6", "The context held the fact; the model has not been asked."),
    "misread": Look("≈", "misread", "#F5E79E", "The context held the fact, and the model still got it wrong."),
    "stale": Look("◷", "stale", "#F2CB6C", "The context held the new value, and the model gave the old one."),
    "not-retrieved": Look("?", "not fetched", "#F7B98C", "The fact was stored, but not fetched for this question."),
    "not-stored": Look("∅", "not stored", "#F09A9A", "The fact was dropped, summarised away or never kept."),
    "lost-at-restart": Look("↻", "restart", "#C9B3EE", "The fact was held in memory only, and a restart wiped it."),
    "overflow": Look("≫", "overflow", "#E79CCB", "The prompt was too long for the model."),
    "invented": Look("!", "invented", "#9CC7F0", "It was never said, and the model made something up."),
    "error": Look("⚠", "error", "#B9BDC6", "A call failed. This probe counts for no strategy."),
    "unscored": Look("–", "unscored", "#E2E4E9", "It was not asked, or cannot be scored."),
}


def state_of(result: ProbeResult) -> str:
    """The verdict, with a probe that was delivered but not asked told apart from other unscored ones."""
    return "delivered" if result.verdict == "unscored" and result.delivered else result.verdict
