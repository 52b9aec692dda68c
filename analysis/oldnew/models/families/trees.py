"""Any multinomial processing tree, with a probit link for each parameter (Klauer, 2010)."""

from dataclasses import dataclass
from math import prod

from oldnew.data.eqn import Branch, Equations
from oldnew.models.family import PROBIT, Family, Parameter
from oldnew.models.maths import Array, normal_cdf


@dataclass(frozen=True)
class _Branches:
    """A function that can be sent to another process."""

    equations: Equations

    def __call__(self, status: str, /, **probits: Array) -> list[Array]:
        branches = [branch for branch in self.equations.branches if branch.tree == status]
        used = {name for branch in branches for name in (*branch.taken, *branch.declined)}
        chance = {name: normal_cdf(probit) for name, probit in probits.items() if name in used}
        [tree] = (tree for tree in self.equations.trees if tree.status == status)
        return [
            sum(_product(branch, chance) for branch in branches if branch.category == category)
            for category in tree.answers
        ]


def _product(branch: Branch, chance: dict[str, Array]) -> Array:
    steps = [*(chance[name] for name in branch.taken), *(1 - chance[name] for name in branch.declined)]
    return prod(steps, start=branch.constant)


def written_out(equations: Equations) -> dict[str, str]:
    """The probability of each category, as the sum of its branches."""
    sums: dict[str, list[str]] = {}
    for branch in equations.branches:
        steps = [f"{branch.constant:g}"] * (branch.constant != 1)
        steps += [*branch.taken, *(f"(1 − {name})" for name in branch.declined)]
        sums.setdefault(f"{branch.category} | {branch.tree}", []).append(" × ".join(steps) or "1")
    return {f"Pr({answer})": " + ".join(terms) for answer, terms in sums.items()}


def tree_family(equations: Equations) -> Family:
    stated = "; ".join(f"{answer} = {chance}" for answer, chance in written_out(equations).items())
    return Family(
        equations.name,
        "multinomial processing tree",
        "categories",
        tuple(Parameter(name, name, PROBIT, (0, 1), profile=True) for name in equations.parameters),
        _Branches(equations),
        unit=1,
        methods=f"The tree was: {stated}. Every parameter was modelled as a probit.",
        tree=equations,
    )
