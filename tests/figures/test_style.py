import io

import matplotlib as mpl
import pandas as pd
from matplotlib import pyplot

from oldnew.data.design import Design
from oldnew.figures import style
from oldnew.figures.learning import learning_figure
from oldnew.figures.participants import participants_figure
from oldnew.models.learning import learning_schedule, simulate_expectancy
from oldnew.results.learning import predictive_check, trajectories
from tests.made_up import made_up_fit

FORMULA = r"$\oops{$"


def test_labels_stay_text_and_no_global_state_changes():
    settings, open_figures = dict(mpl.rcParams.items()), pyplot.get_fignums()
    fit = made_up_fit(Design.of(groups=[FORMULA, "b"]))
    figure = participants_figure(fit.by_participant(), fit.structure)
    figure.savefig(io.BytesIO(), format="svg")
    labels = [figure.axes[0].title, *figure.legends[0].texts, *figure.axes[0].get_yticklabels()]
    assert not any(label.get_parse_math() for label in labels)
    assert (dict(mpl.rcParams.items()), pyplot.get_fignums()) == (settings, open_figures)


def test_colours_follow_the_design_and_not_the_alphabet():
    rates = pd.Series({"a": 0.1, "b": 0.3})
    answers = simulate_expectancy(learning_schedule(rates.index, {"_safe": 0, FORMULA: 1}, n_trials=4), rates)
    tables = trajectories(answers, rates), predictive_check(answers, rates)
    figure = learning_figure(*tables, rates, conditions=["_safe", FORMULA])
    figure.draw_without_rendering()
    legend = figure.legends[0]
    shown = [
        (text.get_text(), line.get_color())
        for text, line in zip(legend.texts, legend.get_lines(), strict=True)
    ]
    assert shown[:2] == [("_safe", style.CONDITIONS[0]), (FORMULA, style.CONDITIONS[1])]


def test_no_other_palette_uses_the_colours_of_the_two_conditions():
    assert not set(style.CONDITIONS[:2]) & {*style.STUDIES, *style.SUBGROUPS, *style.MODELS}
