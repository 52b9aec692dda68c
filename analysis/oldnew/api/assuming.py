"""The options of `simulate` and `power` that say what is true, and the scenario that they give."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from oldnew.api.fitting import load
from oldnew.data.design import Design, Factor, Scope, Slope
from oldnew.data.labels import label_key, listing
from oldnew.data.predictors import Factors, Predictors
from oldnew.errors import InputError
from oldnew.inference.fit import Fit
from oldnew.models.estimates import PAPER_SCALE
from oldnew.models.model import Model
from oldnew.models.presets import PresetName
from oldnew.results.scenario import Scenario
from oldnew.results.stating import with_effect_sd, with_effects, with_means

MAX_CELLS, LONGEST_SCALE = 100, 20
OWN_DESIGN = (
    "phases",
    "conditions",
    "groups",
    "factors",
    "between",
    "slopes",
    "shared_new",
    "ratings",
    "items",
    "formulas",
)


class Assumed(TypedDict, total=False):
    """What is taken to be true. See `simulate`."""

    like: Fit | Path | str | None
    model: Path | str | None
    preset: PresetName
    equal: Sequence[str] | str | None
    phases: Sequence[str] | None
    conditions: Sequence[str] | None
    groups: Sequence[str] | None
    factors: Factors | None
    between: Factors | None
    slopes: Sequence[str] | str | None
    shared_new: bool
    ratings: int | None
    items: bool | None
    formulas: Sequence[str] | str | None
    memory: float | None
    bias: float | None
    means: Mapping[str, float] | None
    effects: Mapping[str, float] | float | None
    effect_sd: float | None


def scenario_of(assumed: Assumed) -> Scenario:
    if unknown := sorted(set(assumed) - set(Assumed.__annotations__)):
        raise TypeError(f"Unexpected option {unknown[0]!r}.")
    means = {name: assumed.get(name) for name in ("memory", "bias")} | dict(assumed.get("means") or {})
    scenario = with_means(
        _source(assumed), {name: value for name, value in means.items() if value is not None}
    )  # type: ignore[misc]
    if (effects := assumed.get("effects")) is not None:
        scenario = with_effects(scenario, effects if isinstance(effects, Mapping) else {"": effects})
    return scenario if (sd := assumed.get("effect_sd")) is None else with_effect_sd(scenario, sd)


def _source(assumed: Assumed) -> Scenario:
    like, name = assumed.get("like"), assumed.get("model")
    model = Model.preset(
        assumed.get("preset", "default"),
        likelihood=name or ("uvsd" if assumed.get("ratings") else "2ht"),
        formulas=_several(assumed.get("formulas")),
        equal=_several(assumed.get("equal")),
        items=assumed.get("items"),
    )
    if any(assumed.get(option) for option in OWN_DESIGN) or (model.family.tree and like is None):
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


def _design(assumed: Assumed, model: Model) -> Design:
    tree = model.family.tree
    within: Scope = "shared" if assumed.get("shared_new") else "within"
    built_in = {"phase": "within" if tree else "shared", "condition": within, "group": "between"}
    factors = [
        _factor(name, assumed.get(f"{name}s"), scope)
        for name, scope in built_in.items()
        if assumed.get(f"{name}s")
    ]  # type: ignore[arg-type]
    for option, scope in (("factors", within), ("between", "between")):
        stated = Predictors().under(
            Predictors.of_options(factors=assumed.get(option), slopes=assumed.get("slopes"))
        )
        factors += [_factor(name, levels, scope) for name, levels in stated.factors.items()]  # type: ignore[arg-type]
    slopes = stated.slopes
    names = [*(factor.name for factor in factors), *slopes]
    if len(set(names)) < len(names):
        raise InputError(f"Each factor and slope needs a name of its own, unlike {listing(names)}.")
    design = Design(tuple(factors), tuple(map(Slope, slopes)))
    if len(design.cells) > MAX_CELLS or len(design.groups) > MAX_CELLS:
        raise InputError(f"A design can have at most {MAX_CELLS} cells, and as many groups.")
    length = assumed.get("ratings")
    if length and (model.family.kind != "ratings" or length not in range(3, LONGEST_SCALE + 1)):
        raise InputError(
            f"A rating scale has 3 to {LONGEST_SCALE} levels, and takes a model of ratings such as uvsd."
        )
    if tree and assumed.get("shared_new"):
        raise InputError("In a tree, every factor applies to all items, so none can share its new items.")
    if tree:
        return replace(design, kind="categories", trees=tree.trees)
    return design.rated(length or PAPER_SCALE) if model.family.kind == "ratings" else design


def _factor(name: str, levels: Sequence[str], scope: Scope) -> Factor:
    keys = [label_key(level) for level in levels]
    if isinstance(levels, str) or "" in keys or not 0 < len(set(keys)) == len(keys) <= MAX_CELLS:
        raise InputError(f"The levels of {name} must be a list of different labels, not {levels!r}.")
    return Factor(name, tuple(level.strip() for level in levels), scope)


def _several(given: Sequence[str] | str | None) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())
