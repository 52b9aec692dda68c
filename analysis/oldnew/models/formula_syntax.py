"""From a formula's text to its terms. Nothing in the text is evaluated.

`formulae` parses it. Its own expansion is not used, as that skips what it does not understand, and can take hours.
"""

from collections.abc import Iterable
from typing import Any

from formulae.expr import Binary, Call, Grouping, Literal, QuotedName, Unary, Variable
from formulae.parser import ParseError, Parser
from formulae.scanner import ScanError, Scanner

from oldnew.errors import InputError
from oldnew.models.formula import Formula, completed

Terms = set[frozenset[str]]
Summand = tuple[str, Any]  # its sign, and its node in the parsed text
INTERCEPT: frozenset[str] = frozenset()
MOST_CROSSED, LONGEST_TEXT = 7, 5000
MOST_TERMS = 2 ** (MOST_CROSSED + 1)


def parse_formula(text: str) -> Formula:
    """An interaction brings all the terms inside it.

    Examples
    --------
    >>> print(parse_formula("bias ~ a:b + (0 | participant)"))
    bias ~ a * b + (0 | participant)
    """
    if not isinstance(text, str) or len(text) > LONGEST_TEXT:
        raise InputError(f"A formula is a text of at most {LONGEST_TEXT:,} characters.")
    try:
        return _formula(text)
    except InputError as error:
        raise InputError(f"The formula {text!r} {error}") from None
    except (ScanError, ParseError, IndexError, ValueError, RecursionError):
        raise InputError(
            f"Cannot read the formula {text!r}. Write it as in 'memory ~ depth * delay'."
        ) from None


def _formula(text: str) -> Formula:
    tokens = Scanner(text).scan(add_intercept=False)
    parser = Parser(tokens)
    whole = parser.parse()
    if not parser.at_end() or _operator(whole) != "~":
        raise ParseError
    fixed, random = [], dict[str, Terms]()
    for sign, node in _summands(whole.right):
        if sign == "+" and isinstance(node, Grouping) and _operator(bar := node.expression) == "|":
            unit = _name(bar.right)
            random[unit] = random.get(unit, set()) | _sum(_summands(bar.left), {INTERCEPT})
        else:
            fixed.append((sign, node))
    if random.keys() - {"participant", "item", "study"} or random.get("item", {INTERCEPT}) != {INTERCEPT}:
        raise InputError("can let only (terms | participant), (terms | study) and (1 | item) vary.")
    terms, varying = _sum(fixed, {INTERCEPT}), random.get("participant")
    if INTERCEPT not in terms:
        raise InputError("has no intercept. Every parameter needs its grand mean.")
    # Category and study have their effects wherever the data allow.
    terms = _limited(terms | (varying or set())) - {frozenset(["category"])}
    order = [token.lexeme.strip("`") for token in tokens[2:]]
    every = completed(terms, order)
    _limited(map(frozenset, every))
    removed = {term for sign, node in fixed if sign == "-" for term in _expanded(node)}
    if kept := [":".join(term) for term in every if frozenset(term) in removed]:
        raise InputError(f"cannot leave out {kept[0]}, as another of its terms brings that along.")
    stated = None if varying is None else tuple(term for term in every if frozenset(term) in varying)
    return Formula(_name(whole.left), every, stated, items="item" in random)


def _summands(node: Any) -> list[Summand]:
    if _operator(node) in ("+", "-"):
        return [*_summands(node.left), (_operator(node), node.right)]
    return [(node.operator.lexeme, node.right) if isinstance(node, Unary) else ("+", node)]


def _sum(summands: list[Summand], terms: Terms) -> Terms:
    for sign, node in summands:
        if sign == "+" and _number(node) == 0:
            terms = terms - {INTERCEPT}
        else:
            terms = _limited(terms | _expanded(node)) if sign == "+" else terms - _expanded(node)
    return terms


def _expanded(node: Any) -> Terms:
    operator = _operator(node)
    if isinstance(node, Grouping):
        return _sum(_summands(node.expression), set())
    if operator == "**" and (power := _number(node.right)):
        terms = base = _expanded(node.left)
        for _ in range(min(power - 1, MOST_CROSSED)):
            terms = _crossed(terms, base)
        return terms
    if operator in (":", "*", "/"):
        left, right = _expanded(node.left), _expanded(node.right)
        if operator == "/":
            return left | _crossed({INTERCEPT.union(*left)}, right)
        return _crossed(left, right) | (left | right if operator == "*" else set())
    return {INTERCEPT if _number(node) == 1 else frozenset([_name(node)])}


def _crossed(left: Terms, right: Terms) -> Terms:
    return _limited(one | other for one in left for other in right)


def _limited(terms: Iterable[frozenset[str]]) -> Terms:
    distinct = set(terms)
    if len(distinct) > MOST_TERMS or any(len(term) > MOST_CROSSED for term in distinct):
        raise InputError(f"is too large: it may have {MOST_TERMS} terms, each of up to {MOST_CROSSED} names.")
    return distinct


def _name(node: Any) -> str:
    if isinstance(node, Call):
        raise InputError("computes something. Add that to the data as a column instead.")
    if isinstance(node, QuotedName):
        return node.expression.lexeme.strip("`")
    if isinstance(node, Variable) and node.level is None:
        return node.name.lexeme
    raise ParseError


def _operator(node: Any) -> str:
    return node.operator.lexeme if isinstance(node, Binary) else ""


def _number(node: Any) -> int | None:
    return node.value if isinstance(node, Literal) and type(node.value) is int else None
