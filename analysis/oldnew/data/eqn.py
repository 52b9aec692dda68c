"""A multinomial tree model, as an EQN file states it. The file is parsed, and never evaluated."""

from dataclasses import dataclass
from typing import NamedTuple


class Branch(NamedTuple):
    """One line of the file. Its probability is `constant` times each of `taken`, and one less each of `declined`."""

    tree: str
    category: str
    constant: float
    taken: tuple[str, ...]
    declined: tuple[str, ...]


@dataclass(frozen=True)
class Equations:
    """The branches of a model. `name` is that of its file, without the suffix."""

    name: str
    branches: tuple[Branch, ...]

    @property
    def parameters(self) -> tuple[str, ...]:
        """In the order in which the file first names them."""
        return tuple(dict.fromkeys(name for each in self.branches for name in (*each.taken, *each.declined)))
