"""Imports run one way in the Python package. Those inside functions count too."""

import ast
import sys
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2] / "python"
PATHS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "pentathlon").rglob("*.py")
}

# What each subpackage may import. "" is pentathlon/__init__.py.
ALLOWED = {
    "support": set(),
    "tracing": set(),
    "operations": {"setup", "support", "tracing"},
    "ndimage": {"operations"},
    "tasks": {"support"},
    "": {"ndimage", "operations", "tasks", "tracing"},
    "io": {"support"},
    "setup": {"support"},
    "stats": {"support"},
    "bench": {"io", "setup", "stats", "support", "tasks"},
    "report": {"bench", "stats", "support"},
    "tune": {"bench", "setup", "stats", "support"},
    "cli": {
        "",
        "bench",
        "io",
        "operations",
        "report",
        "setup",
        "stats",
        "support",
        "tasks",
        "tune",
    },
}


def folder_of(module):
    return ".".join(PATHS[module].parent.relative_to(ROOT).parts)


def subpackage_of(module):
    return folder_of(module).partition(".")[2].partition(".")[0]


def imports_of(module, nodes_of=ast.walk):
    names = set()
    for node in nodes_of(ast.parse(PATHS[module].read_text())):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            members = (f"{node.module}.{alias.name}" for alias in node.names)
            names.update(member if member in PATHS else node.module for member in members)
    return names


IMPORTS = {module: imports_of(module) for module in PATHS}
EDGES = [(module, name) for module in PATHS for name in IMPORTS[module] if name in PATHS]


def test_a_subpackage_imports_only_those_below_it():
    TopologicalSorter(ALLOWED).prepare()
    assert set(map(subpackage_of, PATHS)) == set(ALLOWED)
    upward = [
        (module, name)
        for module, name in EDGES
        if subpackage_of(name) not in {subpackage_of(module), *ALLOWED[subpackage_of(module)]}
    ]
    assert upward == []


@pytest.mark.parametrize("unit_of", [str, folder_of], ids=["modules", "folders"])
def test_there_is_no_cycle(unit_of):
    graph = defaultdict(set)
    for module, name in EDGES:
        if unit_of(module) != unit_of(name):
            graph[unit_of(module)].add(unit_of(name))
    assert graph
    TopologicalSorter(graph).prepare()  # Its CycleError names the members.


def test_each_import_of_the_package_exists():
    names = set().union(*IMPORTS.values())
    assert {name for name in names if name.startswith("pentathlon")} <= PATHS.keys()


@pytest.mark.parametrize(
    ("subpackage", "needed", "optional"),
    [
        ("operations", {"numpy"}, {"scipy"}),  # for a sparse result
        ("ndimage", {"numpy"}, set()),
        ("tasks", {"numpy"}, set()),
        ("tracing", {"numpy"}, set()),
        ("setup", set(), set()),
        ("support", set(), {"psutil"}),
    ],
)
def test_the_lower_layers_need_few_libraries(subpackage, needed, optional):
    """An optional library is imported only inside a function."""
    modules = [module for module in PATHS if subpackage_of(module) == subpackage]
    for nodes_of, allowed in ((ast.iter_child_nodes, needed), (ast.walk, needed | optional)):
        used = {name.partition(".")[0] for each in modules for name in imports_of(each, nodes_of)}
        assert used - sys.stdlib_module_names - {"pentathlon"} <= allowed
