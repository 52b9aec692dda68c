from hypothesis import given, settings
from hypothesis import strategies as st

from oldnew.present.notation import number, probability


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e6, 1e6), st.integers(0, 3), st.booleans())
def test_a_printed_number_reads_back(value, decimals, bounded):
    text = number(value, decimals, bounded=bounded)
    read = float(text.replace("−", "-").replace(",", ""))
    assert read == round(value, decimals)
    assert "-" not in text and text.startswith("−") == (read < 0)


def test_a_probability_is_never_printed_as_certain():
    assert [probability(p) for p in (0, 0.004, 0.01, 0.99, 0.996)] == ["<.01", "<.01", ".01", ".99", ">.99"]
