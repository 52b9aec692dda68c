"""A test file says in which phase each picture was seen, if in any. The encoding files can bear that out."""

from pathlib import Path

import numpy as np
import pandas as pd

from oldnew.data.experiment import Experiment
from paper.data.source import RAW_FILES


def relabelled(trials: pd.DataFrame, encoding: pd.DataFrame) -> pd.DataFrame:
    """The test trials, with the `phase` and `status` that each participant's own encoding trials give them."""
    seen = encoding.set_index(["participant", "item"])["phase"]
    phase = seen.reindex(pd.MultiIndex.from_frame(trials[["participant", "item"]])).fillna("").to_numpy()
    return trials.assign(phase=phase, status=np.where(phase == "", "new", "old"))


def labels_fit(trials: pd.DataFrame, encoding: pd.DataFrame, participant: str) -> list[str]:
    """Whoever saw exactly the pictures that this participant's test file calls old, each in the phase that it says."""
    labelled_old = trials[(trials["participant"] == participant) & (trials["status"] == "old")]
    shared = encoding.merge(labelled_old[["item", "phase"]])["participant"].value_counts()
    return sorted(shared.index[shared == len(labelled_old)])


def file_of(experiment: Experiment, participant: str) -> str:
    """The name of a participant's test file, with its study's folder."""
    study, name = experiment.counts.participants.loc[participant, ["study", "name"]]
    pattern = RAW_FILES.format(study=study, participant=name, part=4)
    return next(Path(*path.parts[-2:]).as_posix() for path in experiment.files if path.match(pattern))
