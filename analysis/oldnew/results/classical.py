"""Rates, corrected recognition and the significance tests that most recognition papers report.

Tests run within each study, on the participants who have the cells that the test needs. A test that the
data cannot support (fewer than three such participants, or no variation) has no row.
"""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pingouin as pg
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW

from oldnew.data.counts import Counts
from oldnew.data.experiment import Experiment
from oldnew.data.tally import recount

FEWEST_PARTICIPANTS = 3
NO_VARIATION = 1e-12
T_TEST = ["n", "difference", "lower", "upper", "t", "df", "p"]


def with_missed_as_errors(experiment: Experiment) -> Counts:
    """The counts with each missed answer scored as an error: a miss if old, a false alarm if new."""
    trials = experiment.trials
    if trials is None:
        return experiment.counts
    wrong = trials["status"].map({"old": "new", "new": "old"})
    return recount(replace(experiment, trials=trials.assign(response=trials["response"].fillna(wrong))))


def cell_rates(counts: Counts) -> pd.DataFrame:
    """The count table with each cell's `rate` of "old" answers, which is missing in an empty cell."""
    table = counts.table()
    return table.assign(rate=table["n_old"] / table["n_trials"])


def participant_rates(counts: Counts) -> pd.DataFrame:
    """Each participant's hit rate and false-alarm rate over all trials, and their difference."""
    totals = counts.table().groupby(["status", "participant"])[["n_old", "n_trials"]].sum()
    rates = totals["n_old"] / totals["n_trials"]
    return counts.participants.assign(
        hit_rate=rates["old"], false_alarm_rate=rates["new"], corrected=rates["old"] - rates["new"]
    )


def mean_rates(counts: Counts) -> pd.DataFrame:
    """For each study: `n`, and the mean over participants of each of `participant_rates`."""
    studies = participant_rates(counts).groupby("study", sort=False)
    return studies.size().to_frame("n").join(studies[["hit_rate", "false_alarm_rate", "corrected"]].mean())


def corrected_recognition(counts: Counts) -> pd.DataFrame:
    """For each participant, phase and condition: the hit rate minus the false-alarm rate of its new items."""
    rates = cell_rates(counts)
    pool = ["participant"] if counts.design.shared_new else ["participant", "condition"]
    new = rates.loc[rates["status"] == "new", [*pool, "rate"]].rename(columns={"rate": "false_alarm_rate"})
    old = rates.loc[rates["status"] == "old", ["participant", "study", "group", "phase", "condition", "rate"]]
    table = old.rename(columns={"rate": "hit_rate"}).merge(new, on=pool)
    return table.assign(corrected=table["hit_rate"] - table["false_alarm_rate"])


def anova(counts: Counts) -> pd.DataFrame:
    """The repeated-measures ANOVA on corrected recognition, over the factors that have several levels.

    Returns
    -------
    DataFrame
        study, effect (phase, condition or interaction), n, F, df1, df2, p and, with the Greenhouse-Geisser
        correction, p_corrected.
    """
    levels = {"phase": counts.design.phases, "condition": counts.design.conditions}
    factors = [factor for factor in levels if len(levels[factor]) > 1]
    table = corrected_recognition(counts)
    complete = table[table["corrected"].notna().groupby(table["participant"]).transform("all")]
    rows = []
    for study, scores in complete.groupby("study", sort=False):
        n = scores["participant"].nunique()
        if not factors or n < FEWEST_PARTICIPANTS:
            continue
        with np.errstate(divide="ignore", invalid="ignore"), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The inplace keyword")  # pingouin's own use of pandas
            tests = pg.rm_anova(
                scores, dv="corrected", within=factors, subject="participant", correction=True
            )
        rows += [
            (study, effect, n, test.F, test.ddof1, test.ddof2, test.p_unc, test.get("p_GG_corr", test.p_unc))
            for effect, (_, test) in zip([*factors, "interaction"], tests.iterrows(), strict=False)
            if 0 <= test.get("F", np.nan) < 1 / NO_VARIATION
        ]
    return pd.DataFrame(rows, columns=["study", "effect", "n", "F", "df1", "df2", "p", "p_corrected"])


def paired_tests(counts: Counts) -> pd.DataFrame:
    """Two-sided paired t tests on corrected recognition: each condition against the reference, by phase.

    Returns
    -------
    DataFrame
        study, phase, condition, n, difference with its 95% confidence interval (lower, upper), t, df, p
        and the effect size d_z. The p values are not adjusted for the number of tests.
    """
    rows = []
    for labels, effects in _condition_effects(counts).groupby(["study", "phase", "condition"], sort=False):
        scores = effects["score"].dropna()
        if len(scores) >= FEWEST_PARTICIPANTS and scores.std() > NO_VARIATION:
            sample = DescrStatsW(scores.to_numpy())
            t, p, df = sample.ttest_mean()
            rows.append((*labels, len(scores), sample.mean, *sample.tconfint_mean(), t, int(df), p))
    tests = pd.DataFrame(rows, columns=["study", "phase", "condition", *T_TEST])
    return tests.assign(d_z=tests["t"] / tests["n"] ** 0.5)


def group_tests(counts: Counts) -> pd.DataFrame:
    """Welch's t tests of each fixed group against the reference group; no rows without groups.

    The `measure` is overall "corrected recognition", or the "condition effect" in one phase, whose
    difference between groups is their interaction. The other columns are those of `paired_tests`.
    """
    overall = participant_rates(counts).rename(columns={"corrected": "score"}).assign(phase="", condition="")
    measures = {"corrected recognition": overall, "condition effect": _condition_effects(counts)}
    keys = ["study", "measure", "phase", "condition"]
    table = pd.concat([scores.assign(measure=name) for name, scores in measures.items() if len(scores)])
    rows = []
    for labels, scores in table.dropna(subset="score").groupby(keys, sort=False):
        for group in counts.groups[1:]:
            pair = [scores.loc[scores["group"] == name, "score"] for name in (group, counts.groups[0])]
            if min(map(len, pair)) >= FEWEST_PARTICIPANTS and pair[0].std() + pair[1].std() > NO_VARIATION:
                samples = CompareMeans.from_data(*(sample.to_numpy() for sample in pair))
                t, p, df = samples.ttest_ind(usevar="unequal")
                estimate = (pair[0].mean() - pair[1].mean(), *samples.tconfint_diff(usevar="unequal"))
                rows.append((*labels, group, sum(map(len, pair)), *estimate, t, df, p))
    return pd.DataFrame(rows, columns=[*keys, "group", *T_TEST])


def _condition_effects(counts: Counts) -> pd.DataFrame:
    table = corrected_recognition(counts)
    is_reference = table["condition"] == counts.design.conditions[0]
    reference = table.loc[is_reference, ["participant", "phase", "corrected"]]
    paired = table[~is_reference].merge(reference, on=["participant", "phase"], suffixes=("", "_reference"))
    return paired.assign(score=paired["corrected"] - paired["corrected_reference"])
