"""The description of a model: which likelihood, which population, which priors."""

from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from oldnew.errors import InputError
from oldnew.models.likelihoods import LIKELIHOODS, Likelihood
from oldnew.models.priors import Preset, Priors, preset_priors
from oldnew.models.scales import Scale

PopulationName = Literal["normal", "unimodal", "mixture", "gp"]
Covariance = Literal["full", "diagonal", "spherical"]
Ordering = Literal["relabel", "all"]

MAX_SUBGROUPS = 5


@dataclass(frozen=True, kw_only=True)
class Model:
    """A model, apart from any data. Make one with `Model.preset`.

    Parameters
    ----------
    likelihood
        A key of `LIKELIHOODS`: ``2ht``, ``1ht``, ``sdt``, or the variants ``2ht-mean`` and ``sdt-centred``.
    population
        How participants' memory weights are spread: ``normal``; ``unimodal``, which may be skewed or flat;
        a ``mixture`` of latent subgroups; or around a Gaussian process (``gp``) on covariates.
    covariance
        Of the memory weights, within a subgroup or around the curves. ``spherical`` has one SD for all.
    subgroups
        The number of latent subgroups in a mixture.
    ordering
        How subgroups are told apart: ``relabel`` the draws afterwards, or order ``all`` their means.
    gp_mean
        Whether the Gaussian process has a mean of its own.
    """

    likelihood: str
    population: PopulationName
    priors: Priors
    covariance: Covariance = "full"
    subgroups: int = 1
    ordering: Ordering = "relabel"
    gp_mean: bool = True

    def __post_init__(self) -> None:
        _check("likelihood", self.likelihood, tuple(LIKELIHOODS))
        _check("population", self.population, get_args(PopulationName))
        _check("covariance", self.covariance, get_args(Covariance))
        _check("ordering", self.ordering, get_args(Ordering))
        allowed = range(2, MAX_SUBGROUPS + 1) if self.population == "mixture" else [1]
        _check(f"number of subgroups for the {self.population} population", self.subgroups, tuple(allowed))
        if self.ordering == "all" and self.subgroups != 2:
            raise InputError("Ordering all means works for two subgroups only. Use ordering='relabel'.")

    @classmethod
    def preset(
        cls,
        preset: Preset = "default",
        *,
        likelihood: str = "2ht",
        population: PopulationName = "normal",
        priors: dict[str, str] | None = None,
        **settings: Any,
    ) -> "Model":
        """A preset's model, with any prior or setting overridden.

        Examples
        --------
        >>> Model.preset("paper", priors={"participant_sd": "HalfNormal(1)"}).priors.study_sd
        'Uniform(0.01, 0.4)'
        """
        _check("preset", preset, get_args(Preset))
        _check("likelihood", likelihood, tuple(LIKELIHOODS))
        chosen: dict[str, Any] = {}
        if population == "mixture":
            ordered = preset == "paper" and settings.get("subgroups", 2) == 2
            chosen = {"subgroups": 2, "covariance": "diagonal", "ordering": "all" if ordered else "relabel"}
        if population == "gp" and preset == "paper":
            chosen = {"covariance": "spherical", "gp_mean": False}
        return cls(
            likelihood=likelihood,
            population=population,
            priors=preset_priors(preset, LIKELIHOODS[likelihood].scale).override(priors or {}),
            **(chosen | settings),
        )

    def with_priors(self, **priors: str) -> "Model":
        return replace(self, priors=self.priors.override(priors))

    @property
    def definition(self) -> Likelihood:
        return LIKELIHOODS[self.likelihood]

    @property
    def scale(self) -> Scale:
        return self.definition.scale

    def __str__(self) -> str:
        population = {
            "normal": "one population",
            "unimodal": "one population that may be skewed or flat",
            "mixture": f"{self.subgroups} subgroups with {self.covariance} covariance",
            "gp": "Gaussian process",
        }
        return f"{self.definition.label}, {population[self.population]}"


def _check(setting: str, value: object, valid: tuple[object, ...]) -> None:
    if value not in valid:
        raise InputError(f"{value!r} is not a valid {setting}. Choose from: {', '.join(map(str, valid))}.")
