"""Priors, written as text such as ``Gamma(5, 10)``, and the two presets."""

import math
import re
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

from oldnew.errors import InputError
from oldnew.models.scales import Scale

Preset = Literal["default", "paper"]

# Each family's arguments, in the order that they are written, under PyMC's names.
FAMILIES = {
    "Normal": ("mu", "sigma"),
    "HalfNormal": ("sigma",),
    "HalfStudentT": ("nu", "sigma"),
    "Exponential": ("lam",),
    "Gamma": ("alpha", "beta"),
    "InverseGamma": ("alpha", "beta"),
    "Uniform": ("lower", "upper"),
    "LKJ": ("eta",),
    "Dirichlet": ("a",),
}
POSITIVE = ("HalfNormal", "HalfStudentT", "Exponential", "Gamma", "InverseGamma", "Uniform")


class Distribution(NamedTuple):
    family: str
    arguments: dict[str, float]


def _prior(meaning: str, *families: str) -> Any:
    return field(metadata={"meaning": meaning, "families": families})


@dataclass(frozen=True)
class Priors:
    """Every prior of every population. Gamma takes a shape and a rate."""

    memory_mean: str = _prior("grand mean of memory", "Normal")
    bias_mean: str = _prior("grand mean of response bias", "Normal")
    effect: str = _prior("each condition effect, and phase effect summed over conditions", "Normal")
    category_effect: str = _prior("category effects", "Normal")
    group_effect: str = _prior("differences between fixed groups", "Normal")
    participant_sd: str = _prior("SDs over participants", *POSITIVE)
    correlation: str = _prior("correlations over participants", "LKJ")
    study_sd: str = _prior("SDs over studies", *POSITIVE)
    share: str = _prior("shares of latent subgroups", "Dirichlet")
    length_scale: str = _prior("length scale of the Gaussian process", *POSITIVE)
    amplitude: str = _prior("amplitude of the Gaussian process", *POSITIVE)

    def __post_init__(self) -> None:
        for prior in fields(self):
            if self[prior.name].family not in prior.metadata["families"]:
                families = ", ".join(prior.metadata["families"])
                raise InputError(
                    f"The prior {prior.name} is {getattr(self, prior.name)}; use one of: {families}."
                )
        if self["group_effect"].arguments["mu"] != 0:
            raise InputError(
                "The prior group_effect holds for both directions of a difference: centre it on 0."
            )

    def __getitem__(self, name: str) -> Distribution:
        return parse(getattr(self, name))

    def override(self, changes: dict[str, str]) -> "Priors":
        names = [prior.name for prior in fields(self)]
        if unknown := sorted(set(changes) - set(names)):
            raise InputError(f"There is no prior called {unknown[0]!r}. The priors are: {', '.join(names)}.")
        return replace(self, **changes)


def parse(text: str) -> Distribution:
    """Read a prior such as ``HalfNormal(1)``."""
    spelling = re.fullmatch(r"\s*(\w+)\s*\((.*)\)\s*", str(text))
    if spelling is None or spelling[1] not in FAMILIES:
        forms = "; ".join(f"{family}({', '.join(names)})" for family, names in FAMILIES.items())
        raise InputError(f"Cannot read the prior {text!r}. Write one of: {forms}.")
    family, names = spelling[1], FAMILIES[spelling[1]]
    try:
        arguments = dict(zip(names, map(float, spelling[2].split(",")), strict=True))
    except ValueError:
        raise InputError(
            f"Cannot read the prior {text!r}. Give numbers: {family}({', '.join(names)})."
        ) from None
    if not all(map(math.isfinite, arguments.values())):
        raise InputError(f"The numbers in the prior {text!r} must be finite.")
    if family == "Uniform":
        if not 0 <= arguments["lower"] < arguments["upper"]:
            raise InputError(f"The prior {text!r} needs 0 <= lower < upper.")
    elif bad := [name for name, value in arguments.items() if name != "mu" and value <= 0]:
        raise InputError(f"In the prior {text!r}, {bad[0]} must be above zero.")
    return Distribution(family, arguments)


def preset_priors(preset: Preset, scale: Scale) -> Priors:
    """The priors that produced the published numbers, or those that are safe on unseen data."""
    paper = preset == "paper"
    mean_sd = scale.unit if paper else scale.mean_sd
    effect = f"Normal(0, {scale.unit:g})"
    return Priors(
        memory_mean=f"Normal({scale.memory_mean:g}, {mean_sd:g})",
        bias_mean=f"Normal({scale.bias_mean:g}, {mean_sd:g})",
        effect=effect,
        category_effect=effect,
        group_effect=effect,
        participant_sd="Gamma(5, 10)" if paper else f"HalfNormal({1.5 * scale.unit:g})",
        correlation="LKJ(2)",
        study_sd=f"Uniform(0.01, {scale.study_sd_cap:g})" if paper else f"HalfNormal({0.5 * scale.unit:g})",
        share="Dirichlet(1)",
        length_scale="InverseGamma(5, 5)",
        amplitude="InverseGamma(5, 5)",
    )
