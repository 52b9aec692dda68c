"""What a saved fit says about itself, in the JSON attribute `oldnew` of its root. This is format 2."""

from dataclasses import replace
from typing import Any, NoReturn, Self

from pydantic import BaseModel, ConfigDict

from oldnew.data.design import Design
from oldnew.data.eqn import Equations
from oldnew.errors import InputError
from oldnew.inference.task import Sampling
from oldnew.inference.verdict import Diagnostics
from oldnew.models.families import FAMILIES
from oldnew.models.families.trees import tree_family
from oldnew.models.family import Family, nothing
from oldnew.models.formula import Formula
from oldnew.models.model import Coding, Covariance, Model, Population
from oldnew.models.priors import Priors
from oldnew.models.structure import Weight

FORMAT_VERSION = 2


class Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class StoredModel(Stored):
    """The fields of `Model`. `family` is a name that does not follow the preset, or the branches of a tree."""

    likelihood: str
    family: str | Equations
    population: Population
    priors: dict[str, str]
    formulas: tuple[Formula, ...]
    items: bool | None
    coding: Coding
    covariance: Covariance
    subgroups: int
    ordered: bool
    gp_mean: bool
    idle_priors: tuple[str, ...]

    @classmethod
    def of(cls, model: Model) -> Self:
        name = next((name for name, family in FAMILIES.items() if family == model.family), model.likelihood)
        stored: dict[str, Any] = {"family": model.family.tree or name, "priors": dict(model.priors.texts)}
        return cls(**vars(model) | stored)

    def opened(self, design: Design, *, in_log_odds: bool) -> Model:
        family = find_family(self.family, design, in_log_odds=in_log_odds)
        opened: dict[str, Any] = {"family": family, "priors": Priors(tuple(self.priors.items()))}
        return Model(**dict(self) | opened)


class StoredSettings(Stored):
    """The arrays that go with these are in the groups `observed_data` and `constant_data`."""

    model: StoredModel
    design: Design
    weights: tuple[Weight, ...]
    standards: dict[str, tuple[float, float]]
    interpolation_length: float | None
    sampling: Sampling
    held_out: tuple[str, ...]
    diagnostics: Diagnostics
    versions: dict[str, str]


def find_family(stored: str | Equations, design: Design, *, in_log_odds: bool) -> Family:
    """One that a lab added for old/new answers may be missing here, or share its name with a model of ratings.

    Its estimates are all in the file, so it opens with a family that only cannot predict.
    """
    if isinstance(stored, Equations):
        return tree_family(stored)
    for name in (stored, f"{stored}-old-new"):
        if name in FAMILIES and FAMILIES[name].kind == design.kind:
            return FAMILIES[name]
    if design.kind != "old/new":
        raise InputError(f"This fit needs the likelihood {stored!r}, which is not defined here.")

    def undefined(*_: Any, **__: Any) -> NoReturn:
        name = f"{stored}-old-new" if stored in FAMILIES else stored
        raise UndefinedFamilyError(f"That takes this fit's own likelihood. Add it under the name {name!r}.")

    like, label = FAMILIES["2ht-mean" if in_log_odds else "sdt-from-new"], f"{stored} (added, old/new)"
    return replace(
        like, label=label, title=label, probabilities=undefined, derive=nothing, methods="", equations=""
    )


class UndefinedFamilyError(InputError):
    """A saved fit was asked to predict, without its likelihood."""
