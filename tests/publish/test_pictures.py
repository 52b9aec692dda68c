import base64
import io
import warnings

import numpy as np
import pytest
from PIL import Image

from oldnew.figures.style import new_figure
from oldnew.publish.pictures import pictures


def ink(label):
    """Where the PNG of a figure with this label on its axis is dark."""
    figure = new_figure(0.6, width=1.5, layout="none")
    axes = figure.add_axes((0, 1, 1, 1))
    axes.bar([label], [1], alpha=0)
    axes.tick_params(length=0, labelsize=20)
    axes.set_frame_on(False)
    drawn = pictures(figure, stamp=None)
    assert base64.b64decode(drawn["pdf"]).startswith(b"%PDF")
    return np.array(Image.open(io.BytesIO(base64.b64decode(drawn["png"]))).convert("L")) < 128


def test_hebrew_runs_from_right_to_left():
    # The first letter reaches above the line and the last below it.
    rows, columns = np.nonzero(ink("לאאאן"))
    assert columns[rows.argmin()] > columns[rows.argmax()]


def test_chinese_is_drawn_in_a_font_of_the_machine():
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        one, other = ink("一"), ink("記")
    if any("No font on this machine" in str(warning.message) for warning in said):
        pytest.skip("needs a font for Chinese, such as Debian's fonts-droid-fallback")
    # Two boxes would hold the same ink.
    assert other.sum() > 2 * one.sum() > 0


def test_a_character_that_no_font_has_is_named_once():
    with pytest.warns(UserWarning, match="No font on this machine has \U000f1234") as said:
        ink("\U000f1234")
    assert len(said) == 1
