"""Hierarchical Bayesian models of old/new recognition.

Examples
--------
>>> import oldnew
>>> fit = oldnew.fit("trials.csv", phases=["pre", "post"], conditions=["CS-", "CS+"])  # doctest: +SKIP
>>> fit.summary()  # doctest: +SKIP
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from oldnew.errors import InputError, NotConvergedError, OldnewError

if TYPE_CHECKING:
    from oldnew.api.fitting import compare, fit, load, report, subgroups
    from oldnew.api.planning import power, simulate
    from oldnew.api.reading import check, counts
    from oldnew.data.read import read

__all__ = [
    "InputError",
    "NotConvergedError",
    "OldnewError",
    "check",
    "compare",
    "counts",
    "fit",
    "load",
    "power",
    "read",
    "report",
    "simulate",
    "subgroups",
]

# Each verb loads when it is first used. A submodule with a verb's name would hide that verb.
_HOMES = {
    "read": "oldnew.data.read",
    "check": "oldnew.api.reading",
    "counts": "oldnew.api.reading",
    "fit": "oldnew.api.fitting",
    "load": "oldnew.api.fitting",
    "compare": "oldnew.api.fitting",
    "subgroups": "oldnew.api.fitting",
    "report": "oldnew.api.fitting",
    "simulate": "oldnew.api.planning",
    "power": "oldnew.api.planning",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'oldnew' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
