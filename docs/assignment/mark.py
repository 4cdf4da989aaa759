"""Mark a submission to the assignment: python mark.py mine.py [CONVERSATION]. It exits with 0 for full marks.

This runs the student's code, so read it first. CONVERSATION is a scenario or a file that the class has not tuned on.
"""

import json
import subprocess
import sys

BUDGET, GIVEN, UNSEEN = "100", "sales-analyst", "writing-assistant"


def memlab(*arguments):
    return subprocess.run([sys.executable, "-m", "memlab", *arguments], capture_output=True, encoding="utf-8")


def delivered(submission, conversation):
    """Give each strategy's share of the probes. That of a submission which crashes is None."""
    terms = ["--budget", BUDGET, "--no-restarts", "--no-answers", "--json"]
    done = memlab("run", conversation, "--plugin", submission, "-s", "mine", "-s", "window", "-s", "vector", *terms)
    if not done.stdout:
        sys.exit(f"It cannot be marked. {done.stderr.strip()}")
    if done.returncode:
        print(done.stderr, file=sys.stderr)
    return {found["name"]: found["delivered"] for found in json.loads(done.stdout)["strategies"]}


def against(shares, rival, conversation, tie_will_do=False):
    mine, theirs = shares["mine"], shares[rival]
    if theirs is None:
        sys.exit(f"It cannot be marked: {rival} has no score on {conversation}. Try: memlab run {conversation}")
    earned = mine is not None and (mine >= theirs if tie_will_do else mine > theirs)
    figures = "it crashed" if mine is None else f"{mine:.0%} against {theirs:.0%}"
    return earned, f"{'matches' if tie_will_do else 'beats'} {rival} on {conversation} ({figures})"


def marks(submission, unseen=UNSEEN):
    given = delivered(submission, GIVEN)
    return [
        (memlab("check", submission).returncode == 0, "passes memlab check"),
        against(given, "window", GIVEN),
        against(given, "vector", GIVEN),
        against(delivered(submission, unseen), "vector", unseen, tie_will_do=True),
    ]


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    found = marks(*sys.argv[1:])
    for earned, what in found:
        print(f"{int(earned)}  {what}")
    total = sum(earned for earned, _ in found)
    print(f"{total} of {len(found)}")
    sys.exit(total < len(found))
