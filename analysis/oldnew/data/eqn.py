"""A multinomial tree model, as an EQN file states it. The file is parsed, and never evaluated."""

import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from pathlib import Path
from typing import Self

from oldnew.data.branches import Branch, parse_constant, parse_line
from oldnew.data.delimited import decode
from oldnew.data.design import Tree
from oldnew.data.labels import answer_key, counted, quoted_list, tidy
from oldnew.data.limits import check_limit
from oldnew.errors import InputError

__all__ = ["Branch", "Equations", "read_equations"]

_COMMENT = re.compile(r"(#|//).*|^[-=*\s]+$")


@dataclass(frozen=True)
class Equations:
    """The branches of a model. `name` is that of its file, without the suffix."""

    name: str
    branches: tuple[Branch, ...]

    @property
    def parameters(self) -> tuple[str, ...]:
        """In the order in which the file first names them."""
        return tuple(dict.fromkeys(name for each in self.branches for name in (*each.taken, *each.declined)))

    @property
    def trees(self) -> tuple[Tree, ...]:
        """The trees and their categories, in the order in which the file first names them."""
        categories: dict[str, dict[str, None]] = {}
        for branch in self.branches:
            categories.setdefault(branch.tree, {})[branch.category] = None
        return tuple(Tree(tree, tuple(names)) for tree, names in categories.items())

    def constrained(self, equal: Sequence[str]) -> Self:
        """The model under constraints such as ``D1=D2=D3`` and ``g=0.5``. It has the same `trees`.

        Parameters that are made equal keep the name that the constraints mention first.
        """
        equal = [equal] if isinstance(equal, str) else equal
        if not equal:
            return self
        becomes = _replacements(equal, self.parameters)
        branches = [_substituted(branch, becomes) for branch in self.branches]
        places = [(tree.status, answer) for tree in self.trees for answer in tree.answers]
        if not all(branch.constant for branch in branches):
            # A category's first branch may go, and it must keep its place.
            branches = sorted((b for b in branches if b.constant), key=lambda b: places.index(b[:2]))
        if impossible := sorted(set(places) - {branch[:2] for branch in branches}):
            tree, category = impossible[0]
            raise InputError(
                f'Under {quoted_list(equal)}, category "{category}" of tree "{tree}" can never occur. Drop a '
                "constraint, or take the category out of the model and the data."
            )
        model = replace(self, branches=tuple(branches))
        if not model.parameters:
            raise InputError(
                f"Under {quoted_list(equal)}, no parameter is left to estimate. Drop a constraint."
            )
        return model


def read_equations(path: Path | str) -> Equations:
    """Read an EQN file: on each line a tree, a category, and the probability of one branch."""
    path = Path(path).expanduser()
    if path.is_file():
        check_limit("bytes of equations", path.stat().st_size, str(path), "Is it the EQN file?")
    numbered = enumerate(re.split(r"\r\n?|\n", decode(path)), 1)
    lines = {number: text for number, line in numbered if (text := _COMMENT.sub("", tidy(line)).strip())}
    first = min(lines, default=0)
    heading = lines.pop(first) if lines and _is_heading(lines[first], list(lines.values())[1:]) else ""
    branches = [each for number, text in lines.items() for each in parse_line(text, f"{path}, line {number}")]
    check_limit("branches", len(branches), str(path), "Use a smaller model.")
    if heading.isdecimal() and float(heading) > len(branches):
        raise InputError(
            f"{path}, line {first}: it announces {heading} branches, and {len(branches):,} follow. Replace "
            "the file if it is cut off, or else correct the number."
        )
    equations = Equations(path.stem, tuple(branch for branch in branches if branch.constant))
    if not equations.parameters:
        raise InputError(
            f"{path} has no branch with a parameter. Each line needs a tree, a category and a product, "
            'as in "old hit (1-D)*g".'
        )
    _check_trees(equations, str(path))
    return equations


def _is_heading(first: str, others: list[str]) -> bool:
    """A first line is a count or a comment, unless it starts with the name of a tree that has other branches."""
    tree, *rest = first.split()
    if len(rest) < 2 or all(line.split()[0] != tree for line in others):
        return True
    # A title may start with a tree's name too, but it does not go on like a product.
    return len(rest) > 2 and all(word.isalpha() for word in rest)


def _check_trees(equations: Equations, where: str) -> None:
    # Two different polynomials do not agree at several arbitrary points.
    rng = random.Random(0)
    points = [{name: rng.uniform(0.2, 0.8) for name in equations.parameters} for _ in range(3)]
    for tree in equations.trees:
        branches = [branch for branch in equations.branches if branch.tree == tree.status]
        for point in points:
            if abs(sum(_substituted(branch, point).constant for branch in branches) - 1) > 1e-6:
                raise InputError(
                    f'{where}: the branches of tree "{tree.status}" do not sum to one (it has '
                    f"{counted(len(branches), 'line')}). Look for a branch that is missing or doubled, or a "
                    "misspelt name; letter case counts. Write a third as 1/3."
                )
        if len(tree.answers) < 2:
            raise InputError(f'{where}: tree "{tree.status}" has one category. It needs two or more.')
    for names in ([tree.status for tree in equations.trees], *(tree.answers for tree in equations.trees)):
        keys = list(map(answer_key, names))
        if alike := [name for name in names if keys.count(answer_key(name)) > 1]:
            raise InputError(f"{where}: a table cannot tell {quoted_list(alike)} apart. Rename one of them.")


def _replacements(equal: Sequence[str], parameters: Sequence[str]) -> dict[str, str | float]:
    for text in equal:
        if "=" not in text or set("<>") & set(text):
            raise InputError(f'The constraint "{text}" is no equality. Write it like D1=D2 or g=0.5.')
    chains = [[_side(side, text, parameters) for side in tidy(text).split("=")] for text in equal]
    alike: dict[str | float, set[str | float]] = {}
    for text, chain in zip(equal, chains, strict=True):
        merged = set(chain).union(*(alike.get(side, ()) for side in chain))
        if len(numbers := sorted(side for side in merged if isinstance(side, float))) > 1:
            raise InputError(
                f'With "{text}", a parameter is both {numbers[0]:g} and {numbers[1]:g}. Drop one.'
            )
        alike |= dict.fromkeys(merged, merged)
    preferred = sorted((side for chain in chains for side in chain), key=lambda side: isinstance(side, str))
    return {name: min(alike[name], key=preferred.index) for name in parameters if name in alike}


def _side(side: str, text: str, parameters: Sequence[str]) -> str | float:
    if (side := side.strip()) in parameters:
        return side
    if (value := parse_constant(side)) is None or value > 1:
        raise InputError(
            f'In the constraint "{text}", "{side}" is neither a probability nor one of the parameters, '
            f"which are {quoted_list(parameters, 30)}."
        )
    return value


def _substituted(branch: Branch, becomes: Mapping[str, str | float]) -> Branch:
    taken, declined = ([becomes.get(name, name) for name in names] for names in branch[3:])
    fixed = [p for p in taken if not isinstance(p, str)] + [1 - p for p in declined if not isinstance(p, str)]
    return branch._replace(
        constant=branch.constant * prod(fixed),
        taken=tuple(name for name in taken if isinstance(name, str)),
        declined=tuple(name for name in declined if isinstance(name, str)),
    )
