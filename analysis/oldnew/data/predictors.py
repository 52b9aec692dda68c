"""The factors and slopes that a description or the options declare."""

# Pydantic copies mutable defaults.
# ruff: noqa: RUF012

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self, TypeAlias

from oldnew.data.labels import column_key, quoted_list, tidy
from oldnew.data.sections import Section, Text, Texts
from oldnew.errors import InputError

Factors: TypeAlias = Mapping[str, Sequence[str] | None] | Sequence[str] | str

# The factors that need no declaring, and the keys that give their order.
BUILT_IN = {"phase": "phases", "condition": "conditions", "group": "groups"}
# Tables of data and saved fits have these beside a column for each factor and slope; pandas takes `self`.
_IN_DATA = """
    participant study name status item category cell row tree pool subgroup phases conditions groups
    response answer rating confidence correct n n_old n_trials n_ratings rate
    weight intercept covariate covariates chain draw self
    coded_cell weight_coding curve_knots row_participant row_cell row_item
"""
# Tables of results, and the draws, have these beside a column or a dimension for each factor.
_IN_RESULTS = """
    quantity parameter term contrast mean sd lower upper q_lower q_upper pr_rope pr_positive bf01 decision
    higher_means verdict reliability lowest highest mcse ess r_hat
    statistic label pooled observed expected outside p scale excess_t1 excess_t2
    hits hits_mean hits_lower hits_upper false_alarms false_alarms_mean false_alarms_lower false_alarms_upper
    share correlation slope curve amplitude length_scale group_effect category_effect study_effect study_sd
    item_sd item_correlation other_weight predictor part item_part other_item_part knot
    measure hit_rate false_alarm_rate corrected br d_prime auc difference t df
"""
NO_SLOPE = frozenset(_IN_DATA.split())
RESERVED = NO_SLOPE | frozenset(_IN_RESULTS.split())


class Predictors(Section):
    """A factor with no levels is one whose order nobody has given yet."""

    phases: Texts | None = None
    conditions: Texts | None = None
    groups: Texts | None = None
    factors: dict[Text, Texts] = {}
    slopes: Texts = ()

    @classmethod
    def of_options(cls, **options: Any) -> Self:
        """From the keywords of `read`, where `factor` and `slope` are other spellings of their plurals."""
        stated = {key: value for key, value in options.items() if value is not None}
        given: dict[str, Any] = {key: _levels(stated[key]) for key in BUILT_IN.values() if key in stated}
        given["slopes"] = [name for key in ("slopes", "slope") for name in _several(stated.get(key, ()))]
        given["factors"] = {}
        for name, levels in (
            pair for key in ("factors", "factor") for pair in _named_levels(stated.get(key, {}))
        ):
            if given["factors"].setdefault(name, levels) != levels:
                raise InputError(f'The factor "{name}" is given twice, with different levels. Give it once.')
        return cls.checked(given, "The options")

    @property
    def factor_names(self) -> tuple[str, ...]:
        """In the order of the design, with the built-in ones whether the data has them or not."""
        return (*(name for name in BUILT_IN if name not in self.factors), *self.factors)

    def order(self, name: str) -> tuple[str, ...] | None:
        return self.factors.get(name) or (getattr(self, BUILT_IN[name]) if name in BUILT_IN else None)

    def under(self, options: "Predictors") -> "Predictors":
        """These and the options' together. Where both give an order, that of the options holds."""
        factors, slopes = dict[str, tuple[str, ...]](), dict[str, str]()
        spelling = {name: name for name in BUILT_IN}
        for layer in (self, options):
            layer._refuse_names()
            for name, levels in layer.factors.items():
                name = spelling.setdefault(column_key(name), name)
                factors[name] = levels or factors.get(name, ())
            for name in layer.slopes:
                slopes.setdefault(column_key(name), name)
        if both := [slopes[key] for key in slopes if key in spelling]:
            raise InputError(
                f'"{both[0]}" is a factor, so it cannot be a slope too. Choose one, or give the slope another '
                f'name under [columns] in the study description, as in my_slope = "{both[0]}".'
            )
        orders = {}
        for name, key in BUILT_IN.items():
            orders[key] = getattr(self if getattr(options, key) is None else options, key)
            if name in factors and getattr(options, key):
                factors[name] = orders[key]
        return Predictors(**orders, factors=factors, slopes=tuple(slopes.values()))

    def _refuse_names(self) -> None:
        for name in (*self.factors, *self.slopes):
            if column_key(name) in (RESERVED if name in self.factors else NO_SLOPE):
                why = "oldnew uses that name itself"
            elif not name or re.search(r"[/\\`:]", name):
                why = "a name cannot be empty, or hold a slash, a colon or a backtick"
            else:
                continue
            raise InputError(
                f"A factor or slope cannot be called {quoted_list([name])}: {why}. Rename the column, or give "
                f'it another name under [columns] in the study description, as in kind = "{name}".'
            )
        keys = [column_key(name) for name in self.factors]
        for name, key in zip(self.factors, keys, strict=True):
            plain = getattr(self, BUILT_IN[key]) if key in BUILT_IN else None
            if keys.count(key) > 1 or (plain and self.factors[name] and plain != self.factors[name]):
                raise InputError(f'The factor "{name}" is given twice. Give it once.')


def _named_levels(factors: Factors) -> list[tuple[str, list[str]]]:
    if isinstance(factors, Mapping):
        return [(name, _levels(() if levels is None else levels)) for name, levels in factors.items()]
    if isinstance(factors, set | frozenset) or not all(isinstance(text, str) for text in factors):
        raise InputError('Give the factors as {"NAME": ["ref", "other"]}, or as a list of "NAME=ref,other".')
    parts = [text.partition("=") for text in _several(factors)]
    return [(name, _levels(levels)) for name, _, levels in parts]


def _several(names: Iterable[str]) -> Iterable[str]:
    return [names] if isinstance(names, str) else names


def _levels(order: Sequence[str]) -> list[str]:
    if isinstance(order, set | frozenset):
        raise InputError("A set has no order. Give the labels as a list.")
    return next(csv.reader([tidy(order)], skipinitialspace=True)) if isinstance(order, str) else list(order)
