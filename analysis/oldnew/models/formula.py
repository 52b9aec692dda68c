"""Which terms act on a parameter, as a formula such as ``memory ~ depth * delay + (depth | participant)``."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from oldnew.errors import InputError

# The predictors that a term multiplies. The intercept has none.
Term = tuple[str, ...]
MOST_PREDICTORS = 12
_ALIKE = re.compile(r"\+?\s*\(\s*0\s*\|\s*participant\s*\)")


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
        parts = [_sum(self.terms), *["category"] * self.category]
        if self.varying is not None:
            parts.append(f"({'0 + ' * (() not in self.varying)}{_sum(self.varying)} | participant)")
        parts += [f"({_sum(self.study)} | study)"] * bool(self.study) + ["(1 | item)"] * self.items
        return f"{_quoted(self.parameter)} ~ {' + '.join(parts)}".replace("(0 + 1 |", "(0 |")


def inside(term: Sequence[str]) -> list[Term]:
    """A term and all the terms inside it, the simplest first.

    Examples
    --------
    >>> inside(["a", "b"])
    [(), ('a',), ('b',), ('a', 'b')]
    """
    return [part for size in range(len(term) + 1) for part in combinations(term, size)]


def completed(terms: Iterable[Sequence[str]], order: Sequence[str]) -> tuple[Term, ...]:
    """The terms with all that lie inside them, and their predictors in this order."""
    every = {part for term in [(), *terms] for part in inside(sorted(term, key=order.index))}
    return tuple(sorted(every, key=lambda term: (len(term), [order.index(name) for name in term])))


def parse_formula(text: str) -> Formula:
    """Read a formula, and evaluate nothing in it.

    Examples
    --------
    >>> print(parse_formula("bias ~ a:b + (0 | participant)"))
    bias ~ a * b + (0 | participant)
    """
    # It takes a quarter of a second to load, and most analyses have no formula of their own.
    import formulae

    if len(set(re.findall(r"`[^`]*`|[^\W\d][\w.]*", str(text)))) > MOST_PREDICTORS or len(str(text)) > 1000:
        raise InputError(f"A formula takes at most {MOST_PREDICTORS} names, and 1,000 characters.")
    try:
        read = formulae.model_description(_ALIKE.sub("", re.sub(r"~\s*(?=\()", "~ 1 + ", text)))
        (parameter,) = _names(read.response.term, text)
    except InputError:
        raise
    except Exception:  # The parser raises many kinds.
        raise InputError(
            f"Cannot read the formula {text!r}. Write it as in 'memory ~ depth * delay'."
        ) from None
    fixed = [_names(term, text) for term in read.common_terms]
    if () not in fixed:
        raise InputError(f"The formula {text!r} has no intercept. Every parameter needs its grand mean.")
    random: dict[Term, list[Term]] = {}
    for term in read.group_terms:
        random.setdefault(_names(term.factor, text), []).append(_names(term.expr, text))
    if random.keys() - {("participant",), ("item",), ("study",)} or random.get(("item",), [()]) != [()]:
        raise InputError(
            f"In the formula {text!r}, only (terms | participant), (terms | study) and (1 | item) can vary."
        )
    varying = random.get(("participant",), [] if _ALIKE.search(text) else None)
    # Category and study have their effects wherever the data allow.
    terms = [term for term in [*fixed, *(varying or [])] if term != ("category",)]
    order = list(dict.fromkeys(name for term in terms for name in term))
    stated = None if varying is None else tuple(varying)
    return Formula(parameter, completed(terms, order), stated, items=("item",) in random)


def _names(term: Any, text: str) -> Term:
    parts = getattr(term, "components", [])
    if calls := [part.name for part in parts if type(part).__name__ != "Variable"]:
        raise InputError(
            f"The formula {text!r} computes {calls[0]}. Add that to the data as a column instead."
        )
    return tuple(part.name for part in parts)


def _sum(terms: Sequence[Term]) -> str:
    """As short as `*` can make it."""
    whole = [term for term in terms if term and set(inside(term)[1:]) <= set(terms)]
    largest = [term for term in whole if not any(set(term) < set(other) for other in whole)]
    written = [" * ".join(map(_quoted, term)) for term in sorted(largest, key=len, reverse=True)]
    return (
        " + ".join(written + [":".join(map(_quoted, term)) for term in terms if term and term not in whole])
        or "1"
    )


def _quoted(name: str) -> str:
    return name if name.isidentifier() else f"`{name}`"
