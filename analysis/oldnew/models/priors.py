"""Priors, written as text such as ``Gamma(5, 10)``."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from oldnew.errors import InputError

# Each distribution's arguments, in the order that they are written, under PyMC's names.
DISTRIBUTIONS = {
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
NORMAL = ("Normal",)
POSITIVE = ("HalfNormal", "HalfStudentT", "Exponential", "Gamma", "InverseGamma", "Uniform")
# Besides these, each parameter has a normal prior on its grand mean, called `<parameter>_mean`.
SHARED = {
    "effect": ("each effect within participants", NORMAL),
    "category_effect": ("category effects", NORMAL),
    "group_effect": ("differences between fixed groups", NORMAL),
    "slope": ("each slope, per SD of its predictor", NORMAL),
    "participant_sd": ("SDs over participants", POSITIVE),
    "item_sd": ("SDs over items", POSITIVE),
    "correlation": ("correlations over participants or items", ("LKJ",)),
    "study_sd": ("SDs over studies", POSITIVE),
    "share": ("shares of latent subgroups", ("Dirichlet",)),
    "length_scale": ("length scale of the Gaussian process", POSITIVE),
    "amplitude": ("amplitude of the Gaussian process", POSITIVE),
}


class Distribution(NamedTuple):
    name: str
    arguments: dict[str, float]


@dataclass(frozen=True, repr=False)
class Priors:
    """Each prior's text, which is also an attribute under its name. Gamma takes a shape and a rate."""

    texts: tuple[tuple[str, str], ...]

    def __post_init__(self) -> None:
        for name, text in self.texts:
            if self[name].name not in (allowed := SHARED.get(name, ("", NORMAL))[1]):
                raise InputError(f"The prior {name} is {text}; use one of: {', '.join(allowed)}.")
        if self["group_effect"].arguments["mu"] != 0:
            raise InputError(
                "The prior group_effect holds for both directions of a difference: centre it on 0."
            )

    def __iter__(self) -> Iterator[str]:
        return (name for name, _ in self.texts)

    def __getitem__(self, name: str) -> Distribution:
        return parse(dict(self.texts)[name])

    def __getattr__(self, name: str) -> str:
        try:
            return dict(vars(self)["texts"])[name]
        except KeyError:
            raise AttributeError(name) from None

    def override(self, changes: Mapping[str, str]) -> Self:
        if unknown := sorted(set(changes) - set(self)):
            raise InputError(f"There is no prior called {unknown[0]!r}. The priors are: {', '.join(self)}.")
        return type(self)(tuple((dict(self.texts) | dict(changes)).items()))

    def __repr__(self) -> str:
        return "\n".join(f"{name} ~ {text}" for name, text in self.texts)


def meaning(name: str) -> str:
    """What a prior applies to."""
    return SHARED[name][0] if name in SHARED else f"grand mean of {name.removesuffix('_mean')}"


def parse(text: str) -> Distribution:
    """Read a prior such as ``HalfNormal(1)``."""
    spelling = re.fullmatch(r"\s*(\w+)\s*\((.*)\)\s*", str(text))
    if spelling is None or spelling[1] not in DISTRIBUTIONS:
        forms = "; ".join(f"{name}({', '.join(names)})" for name, names in DISTRIBUTIONS.items())
        raise InputError(f"Cannot read the prior {text!r}. Write one of: {forms}.")
    name, names = spelling[1], DISTRIBUTIONS[spelling[1]]
    try:
        arguments = dict(zip(names, map(float, spelling[2].split(",")), strict=True))
    except ValueError:
        raise InputError(
            f"Cannot read the prior {text!r}. Give numbers: {name}({', '.join(names)})."
        ) from None
    if not all(map(math.isfinite, arguments.values())):
        raise InputError(f"The numbers in the prior {text!r} must be finite.")
    if name == "Uniform":
        if not 0 <= arguments["lower"] < arguments["upper"]:
            raise InputError(f"The prior {text!r} needs 0 <= lower < upper.")
    elif bad := [argument for argument, value in arguments.items() if argument != "mu" and value <= 0]:
        raise InputError(f"In the prior {text!r}, {bad[0]} must be above zero.")
    return Distribution(name, arguments)
