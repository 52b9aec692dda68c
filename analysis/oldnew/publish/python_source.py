"""Where a name in some code is defined. Modules are parsed, never imported."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from oldnew.publish.errors import BuildError


@dataclass(frozen=True)
class Place:
    """A module, or a line in it."""

    module: str
    line: int | None = None


def package_folder(package: str) -> Path:
    found = find_spec(package)
    if found is None or not found.submodule_search_locations:
        raise BuildError(f"_config.yml names the package {package!r}, which is not installed.")
    return Path(found.submodule_search_locations[0])


@cache
def parse(code: str) -> ast.Module:
    try:
        return ast.parse(code)
    except SyntaxError:  # A cell may hold IPython's magics.
        return ast.Module([], [])


class Packages:
    """The source of some packages."""

    def __init__(self, names: Iterable[str]) -> None:
        self.modules: dict[str, str] = {}
        for folder in map(package_folder, names):
            for file in folder.rglob("*.py"):
                module = ".".join(file.relative_to(folder.parent).with_suffix("").parts)
                self.modules[module.removesuffix(".__init__")] = file.read_text("utf-8")

    def locate(self, module: str, name: str) -> Place | None:
        if f"{module}.{name}" in self.modules:
            return Place(f"{module}.{name}")
        if place := self.defined(module).get(name):
            return place
        for statement in _imports(self.modules.get(module, "")):
            if isinstance(statement, ast.ImportFrom) and statement.module not in (None, module):
                for alias in statement.names:
                    if name == (alias.asname or alias.name):
                        return self.locate(statement.module, alias.name)
        return None

    def defined(self, module: str) -> dict[str, Place]:
        """The names that a module defines outside any block."""
        found = {}
        for node in reversed(parse(self.modules.get(module, "")).body):
            targets = node.targets if isinstance(node, ast.Assign) else [getattr(node, "target", node)]
            for part in (part for target in targets for part in getattr(target, "elts", [target])):
                if name := getattr(part, "id", None) or getattr(part, "name", None):
                    found[name] = Place(module, node.lineno)
        return found

    def imported(self, *codes: str) -> dict[str, Place]:
        """The names that this code imports from the packages."""
        found: dict[str, Place | None] = {}
        for statement in (statement for code in codes for statement in _imports(code)):
            for alias in statement.names:
                if isinstance(statement, ast.ImportFrom) and statement.module in self.modules:
                    found[alias.asname or alias.name] = self.locate(statement.module, alias.name)
                elif isinstance(statement, ast.Import) and alias.name in self.modules:
                    found[alias.asname or alias.name] = Place(alias.name)
        return {name: place for name, place in found.items() if place}


@cache
def _imports(code: str) -> list[ast.Import | ast.ImportFrom]:
    return [node for node in ast.walk(parse(code)) if isinstance(node, ast.Import | ast.ImportFrom)]
