"""The data frame in an R or SPSS file. Their libraries are the extra `formats`."""

import warnings
from pathlib import Path

import pandas as pd

from oldnew.data.labels import as_text, column_key, quoted_list
from oldnew.data.limits import check_limit
from oldnew.errors import InputError

R_SUFFIXES, SPSS_SUFFIXES = (".rds", ".rda", ".rdata"), (".sav", ".zsav")


def frame_table(path: Path, name: str | None) -> tuple[list[str], list[list[str]]]:
    """The header and rows of the file's only data frame, or of the one called `name`."""
    program = "R" if path.suffix.lower() in R_SUFFIXES else "SPSS"
    try:
        with warnings.catch_warnings(action="ignore"):
            objects = _from_r(path) if program == "R" else {path.stem: _from_spss(path)}
    except ImportError as error:
        raise InputError(
            f'{path} is an {program} file, and reading those takes the package "{error.name}". Install oldnew '
            'with its extra "formats" (in its folder: pip install ".[formats]"), or save the table as CSV.'
        ) from None
    except Exception as error:  # Each layer of a damaged file fails in its own way.
        raise InputError(
            f"{path} cannot be read as an {program} file ({error}). Save it again, or as CSV."
        ) from None
    frames = {key: value for key, value in objects.items() if isinstance(value, pd.DataFrame)}
    if not frames:
        raise InputError(f"{path} holds no data frame. Save the table as one, or as CSV.")
    chosen = [key for key in frames if name is None or key == name]
    if len(chosen) != 1:
        raise InputError(
            f'{path} has the data frames {quoted_list(frames)}. Name one in the description: sheet = "…".'
        )
    frame = frames[chosen[0]]
    check_limit("rows", len(frame), str(path))
    return list(map(as_text, frame)), [list(map(as_text, row)) for row in frame.astype(object).to_numpy()]


def _from_r(path: Path) -> dict[str, object]:
    import rdata

    return {path.stem: rdata.read_rds(path)} if path.suffix.lower() == ".rds" else rdata.read_rda(path)


def _from_spss(path: Path) -> pd.DataFrame:
    """Value labels replace the codes where all have one, but for a scale, whose order is in its numbers."""
    import pyreadstat

    frame, about = pyreadstat.read_sav(path)
    for column, labels in about.variable_value_labels.items():
        if (
            column_key(column) not in ("rating", "confidence")
            and frame[column].dropna().isin(list(labels)).all()
        ):
            frame[column] = frame[column].map(labels)
    return frame
