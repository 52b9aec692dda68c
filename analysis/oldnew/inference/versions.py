"""Which code and libraries a fit's draws depend on."""

import hashlib
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
LIBRARIES = ("oldnew", "pymc", "pytensor", "jax", "jaxlib", "blackjax", "arviz", "numpy", "scipy")
SOURCES = ("data/design.py", "data/counts.py", "models/**/*.py", "inference/*.py")
# These cannot change a fit's draws.
UNSAMPLED = {"estimates", "learning", "prediction", "progress", "runner", "simulation", "textbook", "workers"}


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in LIBRARIES}


@cache
def code_digest() -> str:
    files = sorted(
        path for pattern in SOURCES for path in PACKAGE.glob(pattern) if path.stem not in UNSAMPLED
    )
    # Windows may have checked the files out with other line ends.
    code = [path.read_bytes().splitlines() for path in files]
    return hashlib.sha256(repr((code, library_versions(), sys.version_info[:2])).encode()).hexdigest()
