"""Signal detection as a probit mixed model in Bambi: a second, independent statement of the package's density."""

from typing import Any

import numpy as np
import pandas as pd
from pytensor.compile.mode import Mode

from oldnew.data.counts import Counts
from oldnew.inference.task import Task
from oldnew.models.graphs.textbook import build_textbook

# Each column, the package's weight that it stands for, and the sign: a higher criterion means fewer "old" answers.
# Products are columns of their own, because Bambi 0.17 silently sums a random slope `a:b` over all groups.
WEIGHTS = {
    "1": ("bias", -1),
    "threat": ("bias: CS+ vs CS-", -1),
    "old": ("memory", 1),
    "during": ("conditioning vs pre-conditioning", 1),
    "after": ("post-conditioning vs conditioning", 1),
    "old_threat": ("CS+ vs CS-", 1),
    "during_threat": ("conditioning vs pre-conditioning × CS+ vs CS-", 1),
    "after_threat": ("post-conditioning vs conditioning × CS+ vs CS-", 1),
}
CATEGORY_EFFECTS = {"tools": ("bias", -1), "old_tools": ("memory", 1)}
TERMS = "1 + threat + old + during + after\n     + old_threat + during_threat + after_threat"
FORMULA = f"""p(n_old, n_trials) ~ tools + old_tools
  + {TERMS}
  + ({TERMS} | participant)
  + ({TERMS} | study)"""
# Bambi takes the root of 2 in single precision, which moves a log density by a part in 100 million.
TOLERANCE = 0.01
# A few evaluations take less time than a compilation.
UNCOMPILED = Mode("py", None)


def with_columns(cells: pd.DataFrame) -> pd.DataFrame:
    """A participant has six cells of old pictures, and two of new ones."""
    old = (cells["status"] == "old") - 1 / 2
    threat = (cells["condition"] == "CS+") - 1 / 2
    tools = (cells["category"] == "tools") - 1 / 2
    during = ((cells["phase"] != "pre-conditioning") - 2 / 3).where(old > 0, 0)
    after = ((cells["phase"] == "post-conditioning") - 1 / 3).where(old > 0, 0)
    cells = cells.assign(old=old, threat=threat, tools=tools)
    cells = cells.assign(old_threat=old * threat, old_tools=old * tools)
    cells = cells.assign(during=during, during_threat=during * threat)
    return cells.assign(after=after, after_threat=after * threat)


def in_bambi(counts: Counts) -> Any:
    """The PyMC model that Bambi builds from `FORMULA`."""
    import bambi

    def normal(mean: float, sd: Any) -> Any:
        return bambi.Prior("Normal", mu=mean, sigma=sd)

    priors = {"common": normal(0, 0.5), "Intercept": normal(0, 0.5), "old": normal(1, 0.5)}
    for group, scale in {"participant": 0.75, "study": 0.25}.items():
        priors |= {f"{term}|{group}": normal(0, bambi.Prior("HalfNormal", sigma=scale)) for term in WEIGHTS}
    cells = with_columns(counts.table())
    cells = cells.astype(dict.fromkeys(cells.select_dtypes(exclude="number"), "category"))
    model = bambi.Model(
        FORMULA, cells, family="binomial", priors=priors, link="probit", center_predictors=False
    )
    model.build()
    return model.backend.model


def log_densities(task: Task, *, points: int, seed: int) -> pd.DataFrame:
    """Priors and likelihood together, from the `package` and from `bambi`, at the same random points."""
    ours, theirs = build_textbook(task.layout()), in_bambi(task.counts)
    of_ours, of_theirs = (model.compile_logp(sum=False, mode=UNCOMPILED) for model in (ours, theirs))
    rng, rows = np.random.default_rng(seed), []
    for _ in range(points):
        point = _random_point(task, rng)
        both = of_ours(point), of_theirs(_for_bambi(point, task, theirs.coords))
        rows.append([sum(term.sum() for term in terms) for terms in both])
    return pd.DataFrame(rows, pd.RangeIndex(1, points + 1, name="point"), ["package", "bambi"])


def _random_point(task: Task, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Every coordinate differs, but no rate comes so near 0 or 1 that rounding would matter."""
    size, counts = len(task.structure.weights), task.counts
    return {
        "grand_mean": rng.normal(task.structure.typical_weights, 0.3),
        "category_effect": rng.normal(0, 0.3, len(task.structure.parts)),
        "participant_sd_log__": rng.normal(-1.5, 0.3, size),
        "study_sd_log__": rng.normal(-2, 0.3, size),
        "participant_z": rng.normal(size=(size, len(counts))),
        "study_z": rng.normal(size=(len(counts.studies), size)),
    }


def _for_bambi(point: dict[str, np.ndarray], task: Task, levels: Any) -> dict[str, np.ndarray]:
    """The same point under Bambi's names, and in its order of participants and studies."""
    people = task.counts.participants.index.get_indexer(levels["participant__factor_dim"])
    studies = pd.Index(task.counts.studies).get_indexer(levels["study__factor_dim"])
    renamed = {
        column: sign * point["category_effect"][task.structure.parts.index(part)]
        for column, (part, sign) in CATEGORY_EFFECTS.items()
    }
    for column, (weight, sign) in WEIGHTS.items():
        place = task.structure.labels.index(weight)
        renamed |= {
            "Intercept" if column == "1" else column: sign * point["grand_mean"][place],
            f"{column}|participant_sigma_log__": point["participant_sd_log__"][place],
            f"{column}|participant_offset": sign * point["participant_z"][place, people],
            f"{column}|study_sigma_log__": point["study_sd_log__"][place],
            f"{column}|study_offset": sign * point["study_z"][studies, place],
        }
    return renamed
