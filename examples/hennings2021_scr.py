"""Skin conductance of Hennings et al. (2021) as a covariate: CS+ minus CS-, on trials without a shock.

Usage: python hennings2021_scr.py FOLDER scr.csv
"""

import sys
from pathlib import Path

import pandas as pd

folder, out = map(Path, sys.argv[1:])

trials = pd.read_csv(folder / "SCR_manually_scored" / "day1_scr_scored.csv")
trials["participant"] = trials["subject"].map("FC{:03d}".format)
# Shocked trials are labelled CS+US. Their response is partly to the shock itself.
unshocked = trials.query("phase == 'fear_conditioning' and condition != 'CS+US'")
means = unshocked.pivot_table(index="participant", columns="condition", values="scr")
(means["CS+"] - means["CS-"]).rename("scr").to_csv(out)
