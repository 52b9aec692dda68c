"""The settings of the two halves of a build: running the cells, and setting the pages."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Execution:
    """How cells are run. `key` stands for all but the chapter itself that their results depend on."""

    folder: Path
    parameters: Mapping[str, Any]
    stamp: str | None
    key: str
    cache: Path
    time_limit: float
    allow_warnings: bool


@dataclass(frozen=True)
class Edition:
    """What the pages say about the book as a whole. All of it is plain text."""

    title: str
    subtitle: str | None
    author: str
    stamp: str | None
    banner: str | None
    facts: Mapping[str, str]
    parameters: Mapping[str, Any]
    pdf_name: str | None
    partial: bool
