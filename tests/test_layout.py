"""The rules of docs/architecture.md that import-linter cannot hold."""

import ast
import re
from collections import Counter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "capreview"
NODES = {
    path.relative_to(PACKAGE): list(ast.walk(ast.parse(path.read_bytes())))
    for path in PACKAGE.rglob("*.py")
}


def classes():
    return [node for nodes in NODES.values() for node in nodes if isinstance(node, ast.ClassDef)]


def test_commands_and_windows_do_not_reach_past_study_to_its_file():
    reaching = [
        (str(path), node.lineno)
        for path, nodes in NODES.items()
        for node in nodes
        if path.parts[0] in ("cli", "gui") and isinstance(node, ast.Attribute)
        if node.attr == "file" and ast.unparse(node.value).endswith(("study", "opened"))
    ]
    assert reaching == []


def test_no_folder_but_cli_has_over_twenty_loose_modules():
    sizes = Counter(path.parent for path in NODES if path.stem != "__init__")
    assert [folder for folder, size in sizes.items() if size > 20] == [Path("cli")]


def test_each_class_name_is_used_once():
    assert [name for name, n in Counter(c.name for c in classes()).items() if n > 1] == []


def test_all_sql_is_in_store():
    """But for the one pragma by which `core.disk.databases` tells a study from another file."""
    statement = re.compile(r"\s*(SELECT|INSERT|UPDATE|DELETE|CREATE|PRAGMA|VACUUM|BEGIN) ")
    holding = {
        path.as_posix()
        for path, nodes in NODES.items()
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if statement.match(node.value) or re.search(r"\b(instr|json_extract)\(", node.value)
    }
    assert "store/queries.py" in holding
    assert {path for path in holding if not path.startswith("store/")} == {"core/disk/databases.py"}


def test_commands_and_windows_import_the_parts_of_study_and_not_their_helpers():
    """The few helpers listed are needed where their part is too slow to load, or load SciPy."""
    doors = ("study", "worker", "parts", "demo")
    helpers = ("exports.outputs", "exports.report_file", "status.tables")
    helpers += ("team.inbox", "team.packs", "team.planning")
    allowed = tuple(f"capreview.study.{name}." for name in doors + helpers)
    imported = {
        f"{node.module}.{alias.name}."
        for path, nodes in NODES.items()
        for node in nodes
        if path.parts[0] in ("cli", "gui") and isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
    ours = {name for name in imported if name.startswith("capreview.study.")}
    assert ours and {name for name in ours if not name.startswith(allowed)} == set()
