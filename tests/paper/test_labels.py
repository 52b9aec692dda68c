import pandas as pd
import pytest

from paper.analyses.labels import file_of, labels_fit, relabelled
from paper.data.encoding import read_encoding
from paper.data.source import read_paper_data

ENCODING = pd.DataFrame(
    {"participant": list("aabb"), "item": ["cat", "saw", "saw", "dog"], "phase": ["early", "late"] * 2}
)


def trials_of(participant, **phases):
    trials = pd.DataFrame({"participant": participant, "item": list(phases), "phase": list(phases.values())})
    return trials.assign(status=["old" if phase else "new" for phase in phases.values()])


def test_right_labels_stay():
    trials = trials_of("a", cat="early", saw="late", dog="")
    assert relabelled(trials, ENCODING).equals(trials)
    assert labels_fit(trials, ENCODING, "a") == ["a"]


def test_another_participants_labels_are_corrected_and_traced():
    trials = trials_of("a", cat="", saw="early", dog="late")
    assert relabelled(trials, ENCODING).equals(trials_of("a", cat="early", saw="late", dog=""))
    assert labels_fit(trials, ENCODING, "a") == ["b"]


@pytest.mark.slow
def test_one_published_file_has_the_next_participants_labels(shared_data):
    folder = shared_data / "kalbe-schwabe"
    experiment, encoding = read_paper_data(folder), read_encoding(folder)
    trials = experiment.trials
    wrong = trials["participant"][relabelled(trials, encoding)["status"] != trials["status"]]
    assert wrong.value_counts().to_dict() == {"30 (2)": 176}
    assert labels_fit(trials, encoding, "30 (2)") == ["31 (2)"]
    assert file_of(experiment, "30 (2)").startswith("Exp_2/vp_30_phase_4_")
