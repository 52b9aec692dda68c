import csv
import io

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from oldnew.present.notation import number, with_interval
from oldnew.present.table import Table, column, side_by_side

labels = st.text(st.characters(categories=["L", "N", "P", "S"], include_characters=" "), min_size=1)


def test_a_table_shows_its_named_index_and_rounds_its_floats():
    frame = pd.DataFrame({"n": [1200, -3], "mean": [-0.12345, np.nan]}, index=pd.Index(["a", "b"], name="id"))
    assert Table(frame).texts().to_numpy().tolist() == [["a", "1,200", "−0.123"], ["b", "−3", "–"]]
    assert [each["numeric"] for each in Table(frame).shown()] == [False, True, True]


def test_a_missing_number_is_a_dash_and_an_empty_column_is_left_out():
    frame = pd.DataFrame({"phase": "", "mean": [0.5, np.nan], "lower": 0.25, "upper": 1, "p": np.nan})
    table = Table(frame, {"Phase": "phase", "Estimate": with_interval, "p": column("p", number)})
    assert table.texts().to_dict("list") == {"Estimate": ["0.50 [0.25,\xa01.00]", "–"]}


def test_groups_side_by_side_keep_their_order_and_their_numbers():
    long = pd.DataFrame({"weight": list("zaz"), "group": ["old", "old", "mid"], "mean": [1.0, 2, 3.125]})
    frame = side_by_side(long.assign(lower=0, upper=4), ["weight"], "group")
    table = Table(frame, {"Weight": "weight", "Mid": column("mid", with_interval, 1)})
    assert table.texts().to_numpy().tolist() == [["z", "3.1 [0.0,\xa04.0]"], ["a", "–"]]
    download = pd.read_csv(io.StringIO(table.csv()))
    assert list(download)[:2] == ["weight", "old mean"] and download["mid mean"][0] == 3.125


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from("=+-@"), labels, st.floats(allow_nan=False))
def test_a_download_keeps_numbers_exactly_and_holds_no_formula(sign, label, value):
    text = f"{sign}A{label}"
    header, row = csv.reader(io.StringIO(Table(pd.DataFrame({text: [text], "value": [value]})).csv()))
    assert header[0] == row[0] == f"'{text}"
    assert float(row[1]) == value
