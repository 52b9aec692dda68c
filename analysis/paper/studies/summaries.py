"""A study's committed summary, stamped with the commit and the command that made it."""

import json
from datetime import date
from typing import NamedTuple

import pandas as pd

from oldnew.data.write import write_csv
from oldnew.folders import replacing
from paper.edition import ROOT

FOLDER = ROOT / "data" / "studies"


class Summary(NamedTuple):
    table: pd.DataFrame
    commit: str
    command: str
    date: str

    @property
    def stamp(self) -> str:
        """A sentence for the caption of whatever shows this summary."""
        return f"Not recomputed by this build: from “{self.command}” at commit {self.commit}, {self.date}."


def save_summary(name: str, table: pd.DataFrame, *, commit: str) -> None:
    stamp = {
        "commit": commit,
        "command": f"make studies ONLY={name}",
        "date": str(date.today()),
    }
    with replacing(FOLDER / f"{name}.json") as draft:
        draft.write_text(json.dumps(stamp, indent=2) + "\n")
        write_csv(table, FOLDER / f"{name}.csv", float_format="%.5g")


def load_summary(name: str) -> Summary:
    return Summary(pd.read_csv(FOLDER / f"{name}.csv"), **json.loads((FOLDER / f"{name}.json").read_text()))
