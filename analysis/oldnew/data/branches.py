"""The grammar of one line of an EQN file."""

import re
from typing import NamedTuple

from oldnew.data.labels import DASHES, quoted_list
from oldnew.errors import InputError

_NUMBER = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_CONSTANT = re.compile(rf"({_NUMBER})(?:/({_NUMBER}))?")
_NAME = re.compile(r"[^\W\d][\w.]*")
_FACTOR = re.compile(
    r"(?:\((?P<declined>1-)?(?P<inner>[^()]+)\)|(?P<bare>[^()^]+))(?:\^(?P<power>[1-9]\d?))?"
)


class Branch(NamedTuple):
    """One line of the file. Its probability is `constant` times each of `taken`, and one less each of `declined`."""

    tree: str
    category: str
    constant: float
    taken: tuple[str, ...]
    declined: tuple[str, ...]


def parse_line(line: str, where: str) -> list[Branch]:
    """A line's branch, or its several where it is a sum of products."""
    words = [word.strip('"') for word in line.split(maxsplit=2)]
    if len(words) < 3:
        raise InputError(
            f"{where}: {quoted_list([line])} is not a branch. Write a tree, a category and a product with spaces "
            'between, as in "old hit (1-D)*g", or start a comment with #.'
        )
    tree, category, expression = words
    expression = re.sub(r" ?([-+*/^()]) ?", r"\1", expression.translate(DASHES))
    if re.fullmatch(r"1-[^-+*^()]+", expression):
        expression = f"({expression})"
    return [_branch(tree, category, product, where) for product in expression.split("+")]


def parse_constant(text: str) -> float | None:
    """The value of a decimal or a fraction, such as 0.5 or 1/3."""
    if not (match := _CONSTANT.fullmatch(text)):
        return None
    above, below = (float(part.replace(",", ".")) for part in match.groups("1"))
    return above / below if below else None


def _branch(tree: str, category: str, product: str, where: str) -> Branch:
    value, taken, declined = 1.0, list[str](), list[str]()
    for factor in product.split("*"):
        parts = match.groupdict("") if (match := _FACTOR.fullmatch(factor)) else {}
        atom, power = parts.get("inner") or parts.get("bare", ""), int(parts.get("power") or 1)
        number = parse_constant(atom)
        if _NAME.fullmatch(atom):
            (declined if parts["declined"] else taken).extend([atom] * power)
        elif number is not None and number <= (1 if parts["declined"] else 1000):
            value *= (1 - number if parts["declined"] else number) ** power
        else:
            raise InputError(
                f"{where}: {quoted_list([factor])} in {quoted_list([product])} is not understood. A branch is a "
                "product of parameters, (1-parameter) and numbers, with * between them."
            )
    return Branch(tree, category, value, tuple(taken), tuple(declined))
