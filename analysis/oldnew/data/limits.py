"""Sizes far above real use, past which reading stops at once."""

from oldnew.errors import InputError

LIMITS = {
    "bytes": 200_000_000,
    "files": 50_000,
    "rows": 3_000_000,
    "columns": 5_000,
    "participants": 50_000,
    "cells in the design": 100,
    "trials in a cell": 1_000_000,
    "ratings on a scale": 20,
    "bytes of equations": 1_000_000,
    "branches": 2_000,
}


def check_limit(what: str, amount: float, where: str, remedy: str = "Read a part of the data.") -> None:
    if amount > LIMITS[what]:
        raise InputError(f"{where}: {amount:,.0f} {what} is over the limit of {LIMITS[what]:,}. {remedy}")
