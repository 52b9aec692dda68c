"""Write the tutorial's made-up experiment: counts.csv and people.csv, beside this script.

Deep encoding raises recognition by 0.8 log-odds. The drug lowers it by 0.6, and so does an hour less of sleep
by 0.3. Items from the late list are no different from the early ones.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

PEOPLE, OLD_TRIALS, NEW_TRIALS = 16, 40, 80

rng = np.random.default_rng(1)
people = pd.DataFrame({"participant": [f"p{number:02d}" for number in range(1, PEOPLE + 1)]})
people["sleep"] = rng.uniform(5, 9, PEOPLE).round(1)
rows = []
for place, (name, sleep) in enumerate(people.to_numpy()):
    group = ("placebo", "drug")[place % 2]
    memory = rng.normal(0.3 * (sleep - 7) - 0.6 * (group == "drug"), 0.4)
    guess = expit(rng.normal(-0.8, 0.5))
    for condition, effect in (("shallow", -0.4), ("deep", 0.4)):
        recognise = expit(memory + effect + rng.normal(0, 0.2, 2))
        for phase, hit in zip(("early", "late"), recognise + (1 - recognise) * guess, strict=True):
            rows.append((name, group, "old", phase, condition, rng.binomial(OLD_TRIALS, hit), OLD_TRIALS))
        false_alarm = (1 - recognise.prod()) * guess
        rows.append((name, group, "new", "", condition, rng.binomial(NEW_TRIALS, false_alarm), NEW_TRIALS))

folder, columns = (
    Path(__file__).parent,
    ["participant", "group", "status", "phase", "condition", "n_old", "n_trials"],
)
pd.DataFrame(rows, columns=columns).to_csv(folder / "counts.csv", index=False)
people.to_csv(folder / "people.csv", index=False)
