"""Imports point up the list in docs/architecture.md, and only the interface knows Streamlit."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
TABLE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
LAYERS = [name for row in re.findall(r"^\| (`.*?) \|", TABLE, re.MULTILINE) for name in re.findall(r"`(\w+)", row)]


def imports_by_module():
    """Give each module with all that it imports, wherever in the file."""
    found = {}
    for path in (ROOT / "memlab").rglob("*.py"):
        names = found[".".join(path.relative_to(ROOT).with_suffix("").parts)] = []
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                names += [f"{node.module}.{alias.name}" for alias in node.names]
    return found


def imports():
    return [(module.split(".")[1], name) for module, names in imports_by_module().items() for name in names]


def test_no_module_imports_itself_by_way_of_others():
    modules = imports_by_module()

    def module_of(name):
        """`from a import b` names either the module `a.b`, or something in the module or package `a`."""
        parent = name.rpartition(".")[0]
        return next((m for m in (name, f"{name}.__init__", parent, f"{parent}.__init__") if m in modules), None)

    graph = {module: set(filter(None, map(module_of, names))) for module, names in modules.items()}
    del graph["memlab.__init__"]  # it imports the public names for type checkers only
    assert sum(map(len, graph.values())) > 500
    TopologicalSorter(graph).prepare()  # raises with the cycle


def test_imports_point_up_the_list():
    pairs = {(part, name.split(".")[1]) for part, name in imports() if name.startswith("memlab.")}
    inner = {(part, used) for part, used in pairs if not part.startswith("__") and not used.startswith("__")}
    assert len(inner) > 50
    assert sorted((part, used) for part, used in inner if LAYERS.index(used) > LAYERS.index(part)) == []


def test_only_the_interface_imports_streamlit():
    assert {part for part, name in imports() if name.split(".")[0] == "streamlit"} == {"ui"}


def test_the_built_in_engine_is_reached_only_through_its_jobs():
    jobs = {"reading", "reconciler", "summaries", "search", "redact", "masking", "assertions"}
    jobs |= {"asking", "marking", "answering", "routing", "model_files"}
    used = [name.split(".")[2:] for part, name in imports() if part != "builtin" and name.startswith("memlab.builtin.")]
    assert {job for job, *_ in used} == jobs
    assert [name for name in used if len(name) > 2] == []  # nor through the files inside a job's package
