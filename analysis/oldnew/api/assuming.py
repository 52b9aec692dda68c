"""The options of `simulate` and `power` that say what is true, and the scenario that they give."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

from oldnew.api.fitting import load
from oldnew.data.design import Design, Factor, Scope, Slope
from oldnew.data.labels import column_key, label_key, quoted_list
from oldnew.data.limits import check_limit
from oldnew.data.predictors import BUILT_IN, Factors, Predictors
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.models.estimates import PAPER_SCALE
from oldnew.models.model import Model
from oldnew.models.presets import PresetName
from oldnew.reporting.settings import several
from oldnew.results.scenario import Scenario
from oldnew.results.stating import with_effect_sd, with_effects, with_means

LONGEST_SCALE = 20


class OwnDesign(TypedDict, total=False):
    """Any of these makes the design one's own."""

    phases: Sequence[str] | None
    conditions: Sequence[str] | None
    groups: Sequence[str] | None
    factors: Factors | None
    factor: Factors | None
    between: Factors | None
    slopes: Sequence[str] | str | None
    slope: Sequence[str] | str | None
    shared_new: bool
    ratings: int | None
    items: bool | None
    formulas: Sequence[str] | str | None
    formula: Sequence[str] | str | None


class Assumed(OwnDesign, total=False):
    """What is taken to be true. See `simulate`."""

    like: Fit | Path | str | None
    model: Path | str | None
    preset: PresetName
    equal: Sequence[str] | str | None
    memory: float | None
    bias: float | None
    means: Mapping[str, float] | None
    effects: Mapping[str, float] | float | None
    effect_sd: float | None


def scenario_of(assumed: Assumed) -> Scenario:
    if unknown := sorted(set(assumed) - set(Assumed.__annotations__)):
        raise TypeError(f"Unexpected option {unknown[0]!r}.")
    means = {"memory": assumed.get("memory"), "bias": assumed.get("bias"), **(assumed.get("means") or {})}
    stated = {name: value for name, value in means.items() if value is not None}
    scenario = with_means(_source(assumed), stated)
    if (effects := assumed.get("effects")) is not None:
        scenario = with_effects(scenario, effects if isinstance(effects, Mapping) else {"": effects})
    return scenario if (sd := assumed.get("effect_sd")) is None else with_effect_sd(scenario, sd)


def _source(assumed: Assumed) -> Scenario:
    like, name = assumed.get("like"), assumed.get("model")
    model = Model.preset(
        assumed.get("preset", "default"),
        likelihood=name or ("uvsd" if assumed.get("ratings") else "2ht"),
        formulas=several(assumed.get("formulas")) + several(assumed.get("formula")),
        equal=several(assumed.get("equal")),
        items=assumed.get("items"),
    )
    if any(map(assumed.get, OwnDesign.__annotations__)) or (model.family.tree and like is None):
        if like is not None:
            raise InputError("Give either something to simulate like, or a design of your own.")
        return Scenario.of_design(_design(assumed, model), model)
    if like is None or like == "paper":
        return Scenario.of_paper(model)
    if like == "paper-subgroups":
        return Scenario.of_paper(Model.preset("paper", likelihood=name or "2ht", population="mixture"))
    scenario = Scenario.of_fit(like if isinstance(like, Fit) else load(like))
    fitted = scenario.structure.model
    if name is not None and name != fitted.likelihood and model.family != fitted.family:
        raise InputError(
            f"That is a fit of the {fitted.likelihood} model, so it has no estimates for {name}."
        )
    return scenario


def _design(assumed: Mapping[str, Any], model: Model) -> Design:
    tree, length = model.family.tree, assumed.get("ratings")
    if length and (model.family.kind != "ratings" or length not in range(3, LONGEST_SCALE + 1)):
        raise InputError(
            f"A rating scale has 3 to {LONGEST_SCALE} levels, and takes a model of ratings such as uvsd."
        )
    if tree and assumed.get("shared_new"):
        raise InputError("In a tree, every factor applies to all items, so none can share its new items.")
    design = _predictors(assumed, has_new_items=not tree)
    if tree:
        design = replace(design, kind="categories", trees=tree.trees)
    elif model.family.kind == "ratings":
        design = design.rated(int(length or PAPER_SCALE))
    for size in (design.n_cells, design.n_groups):
        check_limit("cells in the design", size, "The planned study", "Plan fewer levels or factors.")
    return design


def _predictors(assumed: Mapping[str, Any], *, has_new_items: bool) -> Design:
    """As reading the simulated data will find them."""
    own = {name: assumed.get(name) for name in ("factors", "factor", "slopes", "slope")}
    within, between = (
        Predictors().under(Predictors.of_options(**options))
        for options in (own, {"factors": assumed.get("between")})
    )
    if "group" in within.factors or "phase" in between.factors:
        raise InputError(
            "A group lies between people, and a phase within them. Give that factor another name."
        )
    stated = [(name, assumed[key], name == "group") for name, key in BUILT_IN.items() if assumed.get(key)]
    stated += [(name, levels, False) for name, levels in within.factors.items()]
    stated += [(name, levels, True) for name, levels in between.factors.items()]
    names = [*(name for name, _, _ in stated), *within.slopes]
    if len(set(map(column_key, names))) < len(names):
        raise InputError(f"Each factor and slope needs a name of its own, unlike {quoted_list(names)}.")
    factors = []
    for name, levels, of_person in stated:
        shares_new = has_new_items and (name == "phase" or assumed.get("shared_new"))
        factors.append(
            _factor(name, levels, "between" if of_person else "shared" if shares_new else "within")
        )
    return Design(tuple(factors), tuple(map(Slope, within.slopes)))


def _factor(name: str, levels: Sequence[str], scope: Scope) -> Factor:
    labels = tuple(str(level).strip() for level in levels)
    keys = set(map(label_key, labels))
    if isinstance(levels, str) or "" in keys or not 0 < len(keys) == len(labels):
        raise InputError(f"The levels of {name} must be a list of different labels, not {levels!r}.")
    return Factor(name, labels, scope)
