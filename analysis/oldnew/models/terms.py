"""Each parameter's formula for some data: the user's, checked against the design, or else the default."""

from collections.abc import Sequence
from dataclasses import replace

from oldnew.data.counts import Counts
from oldnew.data.design import Design, Factor, Slope
from oldnew.data.items import nested_in
from oldnew.errors import InputError
from oldnew.models.family import Parameter
from oldnew.models.formula import Formula, Term, completed


def formulas_for(
    parameters: Sequence[Parameter], counts: Counts, stated: Sequence[Formula], items: bool | None
) -> tuple[Formula, ...]:
    """One formula for each name in `called`, with nothing left open. `items` None leaves that to the data."""
    design, by_name = counts.design, {parameter.called: parameter for parameter in parameters}
    given = {formula.parameter: formula for formula in stated}
    # Someone who writes (1 | item) into one formula means it when they leave it out of another.
    literal = given if items is None and any(formula.items for formula in stated) else {}
    if (items or any(formula.items for formula in stated)) and "item" not in counts.rows:
        raise InputError("Item effects need a column `item` that names the item of every answered trial.")
    if items is None:
        items = "item" in counts.rows and bool(nested_in(counts))
    formulas = []
    for name, parameter in by_name.items():
        formula = _checked(given.get(name) or _default(parameter, design), parameter, design)
        within = within_people(formula.terms, design)
        formulas.append(
            replace(
                formula,
                varying=within if formula.varying is None else formula.varying,
                items=formula.items or (items and parameter.crossed and name not in literal),
                category=parameter.crossed and counts.category_code is not None,
                study=within if len(counts.studies) > 1 else (),
            )
        )
    if not any(formula.varying for formula in formulas):
        raise InputError("Nothing varies by participant in these formulas. Let at least one intercept do so.")
    return tuple(formulas)


def within_people(terms: Sequence[Term], design: Design) -> tuple[Term, ...]:
    """Those of the terms that hold no predictor of the person."""
    scope = scopes(design)
    return tuple(term for term in terms if all(scope[name] != "between" for name in term))


def prior_of(term: Term, design: Design) -> str:
    """The name of the prior on a term's coefficients, for any term but the intercept."""
    if any(slope.name in term for slope in design.slopes):
        return "slope"
    return "group_effect" if any(factor.name in term for factor in design.between) else "effect"


def idle_priors(formulas: Sequence[Formula], design: Design) -> tuple[str, ...]:
    """The priors of the effects that these formulas lack."""
    used = {prior_of(term, design) for formula in formulas for term in formula.terms if term}
    has = {name: name in used for name in ("effect", "group_effect", "slope")} | {
        "category_effect": any(formula.category for formula in formulas),
        "item_sd": any(formula.items for formula in formulas),
        "study_sd": any(formula.study for formula in formulas),
    }
    return tuple(name for name, present in has.items() if not present)


def row_predictors(formulas: Sequence[Formula], design: Design) -> list[str]:
    """The columns that these formulas need of single trials. Rows that agree in them can be added up."""
    named = {name for formula in formulas for term in formula.terms for name in term}
    slopes = [slope.name for slope in design.slopes if slope.scope != "between" and slope.name in named]
    return ["item"] * any(formula.items for formula in formulas) + slopes


def scopes(design: Design) -> dict[str, str]:
    """Each predictor's scope, with the factors before the slopes."""
    predictors: tuple[Factor | Slope, ...] = (*design.factors, *design.slopes)
    return {each.name: each.scope for each in predictors}


def _default(parameter: Parameter, design: Design) -> Formula:
    """All factors crossed, and each slope added."""

    def applies(name: str) -> bool:
        return parameter.crossed and (parameter.by_kind or scopes(design)[name] != "shared")

    factors = tuple(each.name for each in design.factors if len(each.levels) > 1 and applies(each.name))
    slopes = [(slope.name,) for slope in design.slopes if applies(slope.name)]
    return Formula(parameter.called, (factors, *slopes))


def _checked(formula: Formula, parameter: Parameter, design: Design) -> Formula:
    """With the predictors in the design's order."""
    scope, slopes = scopes(design), {slope.name for slope in design.slopes}
    where = f"In the formula of {formula.parameter},"
    for name in dict.fromkeys(name for term in formula.terms for name in term):
        if name not in scope:
            raise InputError(
                f"{where} {name!r} is no factor or slope. The data have: {', '.join(scope) or 'none'}. "
                "Declare a column with --factor or --slope."
            )
        if name not in slopes and len(design.levels(name)) == 1:
            raise InputError(f"{where} {name!r} has only one level, so it has no effect. Leave it out.")
        if scope[name] == "shared" and not parameter.by_kind:
            raise InputError(
                f"{where} the effect of {name!r} cannot be identified: new items have no {name} of their own, so "
                f"all old items that share them share their {formula.parameter} too. Leave it out."
            )
    for term in formula.terms:
        of_person = [scope[name] == "between" for name in term if name in slopes]
        if len(of_person) > len(set(of_person)):
            raise InputError(
                f"{where} {':'.join(term)} multiplies two slopes. Add their product as a column."
            )
    for name in (name for term in formula.varying or () for name in term if scope[name] == "between"):
        raise InputError(f"{where} {name!r} cannot vary by participant, as each has only one value of it.")
    if formula.items and not parameter.crossed:
        raise InputError(f"{where} (1 | item) is not possible: items do not act on {formula.parameter}.")
    terms, varying = completed(formula.terms, list(scope)), formula.varying
    if varying is not None:
        varying = tuple(term for term in terms if set(term) in map(set, varying))
    return replace(formula, terms=terms, varying=varying)
