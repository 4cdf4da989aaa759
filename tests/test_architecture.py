"""Imports point up the list in docs/architecture.md, and only the interface knows Streamlit."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
TABLE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
LAYERS = [name for row in re.findall(r"^\| (`.*?) \|", TABLE, re.MULTILINE) for name in re.findall(r"`(\w+)", row)]


def imports():
    """Each of the package's parts with each module that it imports, wherever in the file."""
    for path in (ROOT / "memlab").rglob("*.py"):
        part = path.relative_to(ROOT / "memlab").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((part, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                yield from ((part, f"{node.module}.{alias.name}") for alias in node.names)


def test_imports_point_up_the_list():
    pairs = {(part, name.split(".")[1]) for part, name in imports() if name.startswith("memlab.")}
    inner = {(part, used) for part, used in pairs if not part.startswith("__") and not used.startswith("__")}
    assert len(inner) > 50
    assert sorted((part, used) for part, used in inner if LAYERS.index(used) > LAYERS.index(part)) == []


def test_only_the_interface_imports_streamlit():
    assert {part for part, name in imports() if name.split(".")[0] == "streamlit"} == {"ui"}
