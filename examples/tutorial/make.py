"""Write the made-up experiments that the docs analyse, beside this script. Each function states its truths."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

FOLDER = Path(__file__).parent


def ratings(rng: np.random.Generator) -> None:
    """Unequal-variance signal detection, with an old SD of 1.25 and a mean sensitivity of 1.4.

    Deep encoding adds 0.6 and a week's delay takes away 0.5, with no interaction. A year of age takes away 0.015.
    After a week, the criterion is 0.25 higher. Each person gets the words in another order.
    """
    rows = []
    for number in range(1, 25):
        age, words = rng.integers(20, 70), iter(rng.permutation(120) + 1)
        memory, deeper, later = rng.normal([1.4 - 0.015 * (age - 45), 0.6, -0.5], [0.35, 0.15, 0.15])
        bias, old_sd = rng.normal(0, 0.25), rng.lognormal(np.log(1.25), 0.1)
        steps = np.cumsum([0, *rng.lognormal(np.log(0.5), 0.25, 4)])
        for delay, half in (("hour", -0.5), ("week", 0.5)):
            mean = memory + half * later
            criteria = mean / 2 + bias + half * 0.25 + steps - steps[2]
            for status, depth, strengths in (
                ("old", "shallow", rng.normal(mean - deeper / 2, old_sd, 15)),
                ("old", "deep", rng.normal(mean + deeper / 2, old_sd, 15)),
                ("new", "", rng.normal(0, 1, 30)),
            ):
                for rating in np.searchsorted(criteria, strengths) + 1:
                    rows.append((f"p{number:02d}", age, delay, f"w{next(words):03d}", status, depth, rating))
    columns = ["participant", "age", "delay", "item", "status", "depth", "rating"]
    pd.DataFrame(rows, columns=columns).to_csv(FOLDER / "ratings.csv", index=False)


def forced_choice(rng: np.random.Generator) -> None:
    """In probits, detection is -0.5 for words and 0.3 for pictures. A guess goes left with a probit of 0.25."""
    rows = []
    for number in range(1, 21):
        memory, gain, left = rng.normal([-0.1, 0.8, 0.25], [0.4, 0.15, 0.3])
        for (material, half), side in product((("words", -0.5), ("pictures", 0.5)), ("left", "right")):
            detect = ndtr(memory + half * gain)
            chose_left = rng.binomial(25, (1 - detect) * ndtr(left) + detect * (side == "left"))
            for response, n in (("left", chose_left), ("right", 25 - chose_left)):
                rows.append((f"p{number:02d}", material, f"old_{side}", response, n))
    columns = ["participant", "material", "status", "response", "n"]
    pd.DataFrame(rows, columns=columns).to_csv(FOLDER / "choices.csv", index=False)


def old_new(rng: np.random.Generator) -> None:
    """Deep encoding raises recognition by 0.8 log-odds. The drug lowers it by 0.6, and an hour less of sleep by 0.3.

    Items from the late list are no different from the early ones. New items are detected by the product rule.
    """
    people = pd.DataFrame({"participant": [f"p{number:02d}" for number in range(1, 17)]})
    people["sleep"] = rng.uniform(5, 9, len(people)).round(1)
    rows = []
    for place, (name, sleep) in enumerate(people.to_numpy()):
        group = ("placebo", "drug")[place % 2]
        memory = rng.normal(0.3 * (sleep - 7) - 0.6 * (group == "drug"), 0.4)
        guess = expit(rng.normal(-0.8, 0.5))
        for condition, effect in (("shallow", -0.4), ("deep", 0.4)):
            recognise = expit(memory + effect + rng.normal(0, 0.2, 2))
            for phase, hit in zip(("early", "late"), recognise + (1 - recognise) * guess, strict=True):
                rows.append((name, group, "old", phase, condition, rng.binomial(40, hit), 40))
            false_alarm = (1 - recognise.prod()) * guess
            rows.append((name, group, "new", "", condition, rng.binomial(80, false_alarm), 80))
    columns = ["participant", "group", "status", "phase", "condition", "n_old", "n_trials"]
    pd.DataFrame(rows, columns=columns).to_csv(FOLDER / "counts.csv", index=False)
    people.to_csv(FOLDER / "people.csv", index=False)


for write in (ratings, forced_choice, old_new):
    write(np.random.default_rng(1))
