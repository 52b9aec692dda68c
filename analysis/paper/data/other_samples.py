"""Other labs' experiments of the same design, whose folders lie beside the paper's data."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from oldnew.data.counts import Counts
from oldnew.data.labels import code_key, each
from oldnew.data.read import read
from oldnew.data.tally import recount
from oldnew.errors import InputError
from paper.edition import ROOT

ANY_OLD, SURELY_OLD = "any", "confident"
# The retroactive effect's d_z as Koevoet & Postma (2024) print it, before and after correcting for small-study bias.
META_ANALYSIS = {"Meta-analysis": 0.16, "Meta-analysis, corrected": 0.02}


class OtherSample(NamedTuple):
    """`cuts` has the codes that count as "old": all on that side of the scale, and the surest alone."""

    folder: str
    description: str
    cuts: dict[str, tuple[str, ...]]


HENNINGS = "Hennings et al."
SAMPLES = {
    HENNINGS: OtherSample("hennings2021", "hennings2021.toml", {ANY_OLD: ("do", "mo"), SURELY_OLD: ("do",)}),
    "Sukumaran et al., 1a": OtherSample(
        "sukumaran2023", "sukumaran2023-x1a.toml", {ANY_OLD: ("0", "1", "2"), SURELY_OLD: ("0",)}
    ),
    "Sukumaran et al., 2a": OtherSample(
        "sukumaran2023", "sukumaran2023-x2a.toml", {ANY_OLD: ("0", "12", "24"), SURELY_OLD: ("0",)}
    ),
}


def counts_by_cut(sample: OtherSample, parent: Path) -> dict[str, Counts]:
    experiment = read(_folder(sample, parent), description=ROOT / "examples" / sample.description)
    assert experiment.trials is not None
    answers = each(experiment.trials["answer"], code_key)
    return {cut: recount(experiment, old=answers.isin(codes)) for cut, codes in sample.cuts.items()}


def differential_response(parent: Path) -> pd.Series:
    """Hennings et al.'s skin conductance during conditioning, CS+ less CS-, by participant.

    Shocked trials are labelled CS+US, and left out: their response is partly to the shock itself.
    """
    trials = pd.read_csv(_folder(SAMPLES[HENNINGS], parent) / "SCR_manually_scored" / "day1_scr_scored.csv")
    means = trials.query("phase == 'fear_conditioning'").pivot_table("scr", "subject", "condition")
    return (means["CS+"] - means["CS-"]).rename(index="FC{:03d}".format).rename("scr")


def _folder(sample: OtherSample, parent: Path) -> Path:
    if not (folder := parent / sample.folder).is_dir():
        raise InputError(f"{folder} is missing. data/README.md says where to get it.")
    return folder
