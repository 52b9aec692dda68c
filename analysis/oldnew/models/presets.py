"""The two sets of assumptions: those for data that nobody has looked at, and those of Baczkowski et al."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from oldnew.models.family import Family
from oldnew.models.priors import Priors

PresetName = Literal["default", "paper"]
# A scale this long has every kind of parameter that a family gives to scales.
ANY_SCALE = (4,)


@dataclass(frozen=True)
class Preset:
    """What short names of families stand for, the priors, and the settings of `Model` for each population."""

    families: Mapping[str, str]
    priors: Callable[[Family], Priors]
    settings: Mapping[str, Mapping[str, Any]]
    missed_expectancy: Literal["omit", "wrong"]


def default_priors(family: Family) -> Priors:
    means = {f"{each.called}_mean": each.prior for each in family.all_parameters(ANY_SCALE)}
    texts = {name: f"Normal({mean:g}, {sd:g})" for name, (mean, sd) in means.items()}
    texts |= dict.fromkeys(
        ("effect", "category_effect", "group_effect", "slope"), f"Normal(0, {family.unit:g})"
    )
    texts |= dict.fromkeys(("participant_sd", "item_sd"), f"HalfNormal({1.5 * family.unit:g})")
    texts |= {
        "correlation": "LKJ(2)",
        "study_sd": f"HalfNormal({0.5 * family.unit:g})",
        "share": "Dirichlet(1)",
        "length_scale": "InverseGamma(5, 5)",
        "amplitude": "InverseGamma(5, 5)",
    }
    return Priors(tuple(texts.items()))


def paper_priors(family: Family) -> Priors:
    modelled = family.parameters if family.kind == "old/new" else ()
    means = {f"{each.name}_mean": f"Normal({each.prior[0]:g}, {family.unit:g})" for each in modelled}
    spreads = {
        "participant_sd": "Gamma(5, 10)",
        "study_sd": f"Uniform(0.01, {0.4 if family.unit >= 1 else 0.3})",
    }
    return default_priors(family).override(means | spreads)


_PAPER = {"coding": "paper", "covariance": "full", "items": False}
PRESETS = {
    "default": Preset(
        {"2ht": "2ht-mean", "sdt": "sdt-centred"},
        default_priors,
        {"normal": {}, "mixture": {"subgroups": 2}, "gp": {}},
        missed_expectancy="omit",
    ),
    "paper": Preset(
        {"2ht": "2ht-product", "sdt": "sdt-from-new"},
        paper_priors,
        {
            "normal": _PAPER,
            "mixture": _PAPER | {"subgroups": 2, "covariance": "diagonal", "ordered": True},
            "gp": _PAPER | {"covariance": "spherical", "gp_mean": False},
        },
        missed_expectancy="wrong",
    ),
}
