"""A command's CPU time here and in another checkout: `python benchmarks/beside.py CHECKOUT ARGUMENT...`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from memlab.models.downloads import models_folder


def cpu_seconds(checkout: Path, arguments: list[str]) -> float:
    """Run a memlab command with the downloaded models, and with no results or vectors from an earlier one."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "models").symlink_to(models_folder().resolve(), target_is_directory=True)
        env = os.environ | {"MEMLAB_HOME": home, "PYTHONPATH": str(checkout.resolve())}
        before = sum(os.times()[2:4])
        done = subprocess.run([sys.executable, "-P", "-m", "memlab", *arguments], env=env, capture_output=True)
        if not done.stdout:
            sys.exit(f"It gave no result in {checkout}:\n{done.stderr.decode(errors='replace')}")
        return sum(os.times()[2:4]) - before


def main(other: str, *arguments: str) -> None:
    theirs, ours = (cpu_seconds(checkout, list(arguments)) for checkout in (Path(other), Path(__file__).parents[1]))
    print(f"{ours:.1f} s here, {theirs:.1f} s in {other}: a ratio of {ours / theirs:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
