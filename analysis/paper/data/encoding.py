"""What each participant saw on the first day, in which order, and which pictures came with a shock."""

from pathlib import Path

import pandas as pd

from oldnew.data.description import Files
from oldnew.data.folders import read_files
from oldnew.data.roles import participant_label
from oldnew.models.estimates import PAPER_DESIGN
from paper.data.source import RAW_FILES
from paper.edition import DATA_SOURCES, Edition

PHASE_LENGTH = 60


def encoding_trials(edition: Edition) -> pd.DataFrame:
    """One row for each picture that a participant saw, in time order.

    The columns are `participant`, `item` and `phase`, labelled as in `experiment.trials`; `position` in the
    phase, from 1; and `shocked`.
    """

    def read() -> pd.DataFrame:
        if edition.source.folder is not None:
            return read_encoding(edition.source.folder)
        from paper.data.simulated import simulate_encoding

        return simulate_encoding(edition.experiment, edition.seed)

    return edition.remember("encoding", read, sources=DATA_SOURCES, any_depth=True)


def read_encoding(folder: Path) -> pd.DataFrame:
    phases = []
    for part, phase in enumerate(PAPER_DESIGN.levels("phase"), 1):
        files = Files(files=RAW_FILES.replace("{part}", str(part)), rows_per_file=PHASE_LENGTH)
        table = read_files(folder, files, {"trial", "filename", "toshock"})
        table.refuse_damaged()
        trials = {
            "participant": participant_label(table.text(["study"]), table.text(["participant"])),
            "item": table.text(["study", "filename"]),
            "phase": phase,
            "position": table.counts("trial").astype(int),
            "shocked": table.counts("toShock") == 1,
        }
        phases.append(pd.DataFrame(trials))
    return pd.concat(phases, ignore_index=True)
