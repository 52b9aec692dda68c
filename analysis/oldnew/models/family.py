"""What a theory of the answers declares: its parameters, and the probabilities that follow from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from oldnew.data.design import Kind
from oldnew.data.eqn import Equations
from oldnew.models.maths import Array, exp, normal_cdf, sigmoid

# A parameter's values are (..., pool, kind, row, participant). A pool is the new items that some kinds of old
# item share, and this is the axis of those kinds.
KINDS = -3


@dataclass(frozen=True)
class Link:
    """The scale on which weights add up. `rope` is half the width of the range of negligible effects there."""

    unit: str
    inverse: Callable[[Array], Array] = field(repr=False)
    rope: float
    probability: bool = False


def unchanged(values: Array) -> Array:
    """Unlike a lambda, this can be sent to another process."""
    return values


LOG_ODDS = Link("log-odds", sigmoid, 0.18, probability=True)
PROBIT = Link("probits", normal_cdf, 0.1, probability=True)
Z_UNITS = Link("z units", unchanged, 0.1)
LOG = Link("log units", exp, 0.1)


@dataclass(frozen=True)
class Parameter:
    """One parameter of a family.

    Parameters
    ----------
    name, quantity
        What a formula calls it, and what the summary calls its value with the link undone.
    prior
        The mean and the SD of the default prior on its grand mean.
    by_kind
        Whether old items that share their new items can differ in it.
    crossed
        Whether factors, slopes, categories and items act on it by default.
    profile
        Whether subgroups and curves concern it, as they concern memory and not bias.
    higher
        For a bias, what a higher value means.
    part_of
        For one of several like parameters, such as the gaps of a scale, the name that they go by together.
    """

    name: str
    quantity: str
    link: Link
    prior: tuple[float, float]
    by_kind: bool = False
    crossed: bool = True
    profile: bool = False
    higher: str = ""
    part_of: str = ""

    @property
    def called(self) -> str:
        """Its name in formulas and priors, and among the arguments of the family's function."""
        return self.part_of or self.name

    @property
    def rope(self) -> float:
        return self.link.rope


def nothing(*_: object, **__: object) -> dict[str, Array]:
    return {}


@dataclass(frozen=True)
class Family:
    """A theory of the answers.

    Parameters
    ----------
    probabilities
        From the status of the items, and each parameter on its link's scale, to the probability of each answer.
        For new items, a parameter that is `by_kind` holds only what `derive` and the item add to zero.
    unit
        The size of a large effect, which scales the priors.
    derive
        From the status and a participant's whole grid of parameters, to those that take other values for such
        items. It comes before any item's own effect is added.
    scale_parameters
        For a rating scale of some length, its own parameters by the argument that lists them.
    quantities
        From the arguments that `probabilities` takes for old items, to further quantities for the summary.
    methods, equations
        The model in plain sentences, and in LaTeX.
    tree
        The branches, for a family that was read from an EQN file.
    """

    label: str
    title: str
    kind: Kind
    parameters: tuple[Parameter, ...]
    probabilities: Callable[..., Sequence[Array]] = field(repr=False)
    unit: float
    derive: Callable[..., Mapping[str, Array]] = field(default=nothing, repr=False)
    scale_parameters: Callable[[int], Mapping[str, Sequence[Parameter]]] = field(default=nothing, repr=False)
    quantities: Callable[..., Mapping[str, Array]] = field(default=nothing, repr=False)
    methods: str = field(default="", repr=False)
    equations: str = field(default="", repr=False)
    tree: Equations | None = None

    def variant(self, label: str, probabilities: Callable[..., Sequence[Array]]) -> Self:
        """The same parameters under another function, whose docstring describes the model."""
        methods = " ".join((probabilities.__doc__ or "").split())
        described = replace(self, label=label, title=label, methods=methods, equations="")
        return replace(described, probabilities=probabilities, quantities=nothing)

    def all_parameters(self, scales: Sequence[int]) -> tuple[Parameter, ...]:
        """With those of rating scales of these lengths."""
        lists = (listed for length in scales for listed in self.scale_parameters(length).values())
        return (*self.parameters, *(parameter for listed in lists for parameter in listed))

    def arguments(self, values: Mapping[str, Array], scale: int) -> dict[str, Array]:
        """What the family's functions take, from each parameter's values, for a scale of this length."""
        lists = {
            called: [values[each.name] for each in of] for called, of in self.scale_parameters(scale).items()
        }
        return {each.name: values[each.name] for each in self.parameters} | lists
