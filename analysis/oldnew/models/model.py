"""The description of a model: which family, which terms, which population, which priors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self, get_args

from oldnew.data.counts import Counts
from oldnew.data.eqn import Equations, read_equations
from oldnew.errors import InputError
from oldnew.models.families import FAMILIES
from oldnew.models.families.trees import tree_family
from oldnew.models.family import Family, Parameter
from oldnew.models.formula import Formula
from oldnew.models.presets import ANY_SCALE, PRESETS, PresetName
from oldnew.models.priors import Priors
from oldnew.models.terms import formulas_for, idle_priors

Covariance = Literal["joint", "full", "diagonal", "spherical", "independent"]
Coding = Literal["factorial", "paper"]
MAX_SUBGROUPS = 5
COVARIANCES = {
    "joint": "all their weights may correlate",
    "full": "their memory weights may correlate, but not with bias",
    "diagonal": "their memory weights are uncorrelated",
    "spherical": "their memory weights are uncorrelated, with one SD",
    "independent": "all their weights are uncorrelated",
}


class Population(NamedTuple):
    title: str
    has_subgroups: bool = False
    has_curves: bool = False


POPULATIONS = {
    "normal": Population("one population"),
    "mixture": Population("{subgroups} subgroups", has_subgroups=True),
    "gp": Population("Gaussian process", has_curves=True),
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Model:
    """A model, apart from any data. Make one with `Model.preset`; printing it shows its formulas and priors.

    Parameters
    ----------
    likelihood, family
        The name that was asked for, and the family that it stands for.
    formulas
        Those that replace the default. After `for_data`, every parameter has one.
    items
        Whether items have effects beyond those in `formulas`. None means if they are nested in a factor or slope.
    coding
        The contrasts that carry the priors. ``factorial`` has main effects and interactions. ``paper`` has the
        phase effects summed over conditions, and a condition effect in each phase.
    covariance
        One of `COVARIANCES`: of participants, within a subgroup or around the curves.
    ordered
        Whether subgroups are told apart by ordering all their means, and not by relabelling the draws.
    gp_mean
        Whether the Gaussian process has a mean of its own.
    idle_priors
        After `for_data`, the priors of effects that the data lack.
    """

    likelihood: str
    family: Family
    population: Population
    priors: Priors
    formulas: tuple[Formula, ...] = ()
    items: bool | None = None
    coding: Coding = "factorial"
    covariance: Covariance = "joint"
    subgroups: int = 1
    ordered: bool = False
    gp_mean: bool = True
    idle_priors: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        _check("covariance", self.covariance, get_args(Covariance))
        _check("coding", self.coding, get_args(Coding))
        allowed = range(2, MAX_SUBGROUPS + 1) if self.population.has_subgroups else [1]
        _check("number of subgroups for this population", self.subgroups, tuple(allowed))
        named = [formula.parameter for formula in self.formulas]
        for name in named:
            _check(f"parameter of the {self.label} model", name, tuple(self.parameters))
            if named.count(name) > 1:
                raise InputError(f"There are two formulas for {name}. Give one.")

    @classmethod
    def preset(
        cls,
        preset: PresetName = "default",
        *,
        likelihood: str | Path | Equations = "2ht",
        population: str = "normal",
        priors: Mapping[str, str] | None = None,
        formulas: Sequence[str] = (),
        equal: Sequence[str] = (),
        **settings: Any,
    ) -> Self:
        """A preset's model, with any prior, formula or setting overridden.

        `likelihood` names a family or an EQN file, to which `equal` adds constraints such as ``D1=D2``.

        Examples
        --------
        >>> Model.preset("paper", priors={"participant_sd": "HalfNormal(1)"}).priors.study_sd
        'Uniform(0.01, 0.4)'
        """
        _check("preset", preset, tuple(PRESETS))
        _check("population", population, tuple(POPULATIONS))
        chosen = PRESETS[preset]
        family = _family(likelihood, chosen.families, equal)
        parsed = parse_formulas(formulas)
        stated = {name: value for name, value in settings.items() if value is not None}
        if stated.get("items") is False and any(formula.items for formula in parsed):
            raise InputError("A formula has (1 | item), though item effects are turned off. Choose one.")
        model = cls(
            likelihood=family.label if family.tree else str(likelihood),
            family=family,
            population=POPULATIONS[population],
            priors=chosen.priors(family).override(priors or {}),
            formulas=parsed,
            **{**chosen.settings[population], **stated},
        )
        return replace(model, ordered=model.ordered and model.subgroups == 2)

    def with_priors(self, **priors: str) -> Self:
        return replace(self, priors=self.priors.override(priors))

    def for_data(self, counts: Counts) -> Self:
        """The same model, with every formula spelt out for these data."""
        if (kind := counts.design.kind) != self.family.kind:
            remedy = " Name their tree's EQN file as the model." if kind == "categories" else ""
            raise InputError(f"The {self.label} model is for {self.family.kind}, not for {kind}.{remedy}")
        if self.family.tree and self.family.tree.trees != counts.design.trees:
            raise InputError(
                f"These data were read with another tree than {self.label}. Read them with that one."
            )
        parameters = self.family.all_parameters(counts.design.scales)
        formulas = formulas_for(parameters, counts, self.formulas, self.items)
        return replace(self, formulas=formulas, items=False, idle_priors=idle_priors(formulas, counts.design))

    @property
    def label(self) -> str:
        """The family's short name. One that follows the preset is shown as it was asked for."""
        follows_preset = not self.family.tree and self.likelihood in PRESETS["default"].families
        return self.likelihood.upper() if follows_preset else self.family.label

    @property
    def title(self) -> str:
        return f"{self.label}, {self.population.title.format(subgroups=self.subgroups)}"

    @property
    def scale(self) -> Parameter:
        """The family's first parameter of memory, with its link and its ROPE."""
        return self.family.parameters[0]

    @property
    def parameters(self) -> dict[str, Parameter]:
        """By the name that a formula gives them."""
        return {each.called: each for each in self.family.all_parameters(ANY_SCALE)}

    @property
    def used_priors(self) -> dict[str, str]:
        """The text of those that play a part. Before `for_data`, of all that could."""
        used = dict.fromkeys(self.idle_priors, False) | {"share": self.population.has_subgroups}
        used |= dict.fromkeys(("length_scale", "amplitude"), self.population.has_curves)
        used |= {f"{each.called}_mean": self.gp_mean for each in self.family.parameters if each.profile}
        return {name: text for name, text in self.priors.texts if used.get(name, True)}

    def __repr__(self) -> str:
        stated = {formula.parameter: str(formula) for formula in self.formulas}
        lines = [f"{self.family.title.capitalize()} model ({self.title})", "Formulas"]
        for name, parameter in self.parameters.items():
            formula = stated.get(name, f"{name} ~ {'every factor' if parameter.crossed else 1}")
            direction = f" (higher: {parameter.higher})" if parameter.higher else ""
            lines.append(f"  {formula}, in {parameter.link.unit}{direction}")
        lines += ["Participants", f"  {COVARIANCES[self.covariance]}", "Priors"]
        return "\n".join([*lines, *(f"  {name} ~ {text}" for name, text in self.used_priors.items())])


def parse_formulas(texts: Sequence[str]) -> tuple[Formula, ...]:
    if not texts:
        return ()
    # It takes a quarter of a second to load, and most analyses have no formula of their own.
    from oldnew.models.formula_syntax import parse_formula

    return tuple(map(parse_formula, texts))


def is_tree(model: object) -> bool:
    return Path(str(model)).suffix.lower() == ".eqn"


def _family(
    likelihood: str | Path | Equations, short_names: Mapping[str, str], equal: Sequence[str]
) -> Family:
    if isinstance(likelihood, Equations):
        return tree_family(likelihood.constrained(equal))
    if is_tree(likelihood):
        return tree_family(read_equations(likelihood).constrained(equal))
    _check("model", likelihood, (*short_names, *FAMILIES, "FILE.eqn"))
    if equal:
        raise InputError(
            "Constraints are for a tree in an EQN file. To hold a parameter equal over conditions, give it a "
            "formula such as 'bias ~ 1'."
        )
    return FAMILIES[short_names.get(str(likelihood), str(likelihood))]


def _check(setting: str, value: object, valid: tuple[object, ...]) -> None:
    if value not in valid:
        raise InputError(f"{value!r} is not a valid {setting}. Choose from: {', '.join(map(str, valid))}.")
