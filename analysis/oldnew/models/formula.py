"""Which terms act on a parameter, as a formula such as ``memory ~ depth * delay + (depth | participant)``."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

# The predictors that a term multiplies. The intercept has none.
Term = tuple[str, ...]


@dataclass(frozen=True)
class Formula:
    """One parameter's terms.

    Parameters
    ----------
    terms
        With each interaction come all the terms inside it.
    varying
        Those that vary by participant. None leaves that to the data: all that can.
    items, category, study
        Whether it has an intercept for each item, a category effect, and random effects of study.
    """

    parameter: str
    terms: tuple[Term, ...]
    varying: tuple[Term, ...] | None = None
    items: bool = False
    category: bool = False
    study: tuple[Term, ...] = ()

    def __str__(self) -> str:
        parts = [_sum(self.terms) or "1"]
        if self.category:
            parts.append("category")
        if self.varying is not None:
            parts.append(_varying(self.varying, "participant"))
        if self.study:
            parts.append(_varying(self.study, "study"))
        if self.items:
            parts.append("(1 | item)")
        return f"{_quoted(self.parameter)} ~ {' + '.join(parts)}"


def inside(term: Sequence[str]) -> list[Term]:
    """A term and all the terms inside it, the simplest first.

    Examples
    --------
    >>> inside(["a", "b"])
    [(), ('a',), ('b',), ('a', 'b')]
    """
    return [part for size in range(len(term) + 1) for part in combinations(term, size)]


def completed(terms: Iterable[Iterable[str]], order: Sequence[str]) -> tuple[Term, ...]:
    """The terms with all that lie inside them, and their predictors in this order."""
    every = {part for term in [(), *terms] for part in inside(sorted(term, key=order.index))}
    return tuple(sorted(every, key=lambda term: (len(term), [order.index(name) for name in term])))


def _sum(terms: Sequence[Term]) -> str:
    """Without the intercept, and as short as `*` can make it."""
    whole = [term for term in terms if term and set(inside(term)[1:]) <= set(terms)]
    largest = [term for term in whole if not any(set(term) < set(other) for other in whole)]
    crossed = [" * ".join(map(_quoted, term)) for term in sorted(largest, key=len, reverse=True)]
    alone = [":".join(map(_quoted, term)) for term in terms if term and term not in whole]
    return " + ".join(crossed + alone)


def _varying(terms: Sequence[Term], unit: str) -> str:
    written = (_sum(terms) or "1") if () in terms else " + ".join(filter(None, ["0", _sum(terms)]))
    return f"({written} | {unit})"


def _quoted(name: str) -> str:
    plain = re.fullmatch(r"\w+", name) and name[0].isalpha() and name not in ("True", "False", "None")
    return name if plain else f"`{name}`"
