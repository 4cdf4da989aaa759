"""How much do `fused` and `vector` deliver in other languages, beside the same conversations in English?

Plays every NAME.LANGUAGE.yaml of the folder with each built-in embedder, and pools each language's probes.
"""

import argparse
import os
import sys
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, os.fspath(Path(__file__).resolve().parents[1]))

from memlab.base.errors import MemlabError
from memlab.base.formatting import table
from memlab.base.language import ENGLISH, language_name
from memlab.importers import read_file
from memlab.lab.play.record import Settings
from memlab.lab.play.run import Run
from memlab.lab.results.problems import problems
from memlab.lab.results.totals import Results
from memlab.models.embeddings import BUILT_IN

FOLDER = Path(__file__).parent / "language_scenarios"
STRATEGIES = ["fused", "vector"]


def delivered(paths: list[Path], embedder: str, budget: int) -> dict[str, dict[str, list[bool]]]:
    """Give each probe's outcome, by strategy and by the language that memlab takes its conversation for."""
    found: dict[str, dict[str, list[bool]]] = {name: defaultdict(list) for name in STRATEGIES}
    settings = Settings(budget=budget, answers=False, embedder=embedder)
    for path in paths:
        record = Run(read_file(path).pick(None), STRATEGIES, settings, keep_stores=False).execute()
        if not record.clean:
            raise MemlabError(f"{path.name} did not run to its end. {' '.join(problems(Results.of(record)))}")
        for result in record.results:
            found[result.name][record.language] += [bool(probe.delivered) for probe in result.probes]
    return found


def report(paths: list[Path], budget: int) -> str:
    """The share in brackets is of what the better embedder delivers in English."""
    found = {embedder: delivered(paths, embedder, budget) for embedder in BUILT_IN}
    languages = sorted(found["english"][STRATEGIES[0]], key=lambda language: language != ENGLISH)
    rows = [["strategy", "embedder", *map(language_name, languages)]]
    for name in STRATEGIES:
        best = max(sum(outcomes[name][ENGLISH]) for outcomes in found.values()) or 1
        for embedder, outcomes in found.items():
            hits = [outcomes[name][language] for language in languages]
            rows.append([name, embedder, *(f"{sum(own)} of {len(own)} ({sum(own) / best:.0%})" for own in hits)])
    return table(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=FOLDER, metavar="FOLDER")
    parser.add_argument("--budget", type=int, default=250)
    args = parser.parse_args()
    if not (paths := sorted(args.folder.glob("*.yaml"))) or args.budget < 1:
        parser.error("Name a folder of .yaml scenarios, and a budget of 1 or more.")
    try:
        print(report(paths, args.budget))
    except MemlabError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
