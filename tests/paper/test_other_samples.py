import io

import pandas as pd
import pytest

from oldnew.errors import InputError
from oldnew.results.classical import paired_tests
from paper.data.other_samples import ANY_OLD, HENNINGS, SAMPLES, counts_by_cut, differential_response
from paper.studies.parts import joined_parts, split_parts


def test_any_old_answer_gives_the_known_tests(shared_data):
    counts = counts_by_cut(SAMPLES["Sukumaran et al., 2a"], shared_data)[ANY_OLD]
    assert paired_tests(counts)["t"].tolist() == pytest.approx([-3.383, -2.239], abs=1e-3)


def test_the_response_is_named_as_the_participants_are_and_has_no_shocks(shared_data):
    response = differential_response(shared_data)
    people = counts_by_cut(SAMPLES[HENNINGS], shared_data)[ANY_OLD].participants
    assert response.index.tolist() == people.index.tolist()
    assert response.mean() == pytest.approx(0.380 - 0.166, abs=1e-3)


def test_a_missing_sample_is_named(tmp_path):
    with pytest.raises(InputError, match="hennings2021 is missing"):
        differential_response(tmp_path)


def test_a_summarys_tables_come_back_from_its_csv():
    first = pd.DataFrame({"name": ["a", "b"], "n": [3, 102_583], "clear": [True, False]})
    second = pd.DataFrame({"name": ["c"], "mean": [0.5]})
    text = joined_parts(first=first.set_index("name"), second=second).to_csv(index=False, float_format="%.5g")
    tables = split_parts(pd.read_csv(io.StringIO(text)))
    pd.testing.assert_frame_equal(tables["first"], first)
    pd.testing.assert_frame_equal(tables["second"], second)
