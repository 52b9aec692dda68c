"""The paper's two memory profiles: our counterparts of its printed numbers, and Table 1."""

from dataclasses import dataclass

import pandas as pd
from oldnew.results.profiles import subgroup_label

from oldnew.figures.style import label
from oldnew.inference.fit import Fit
from oldnew.models.estimates import PAPER_DESIGN
from oldnew.present.notation import number, probability, sentence_case, with_interval
from oldnew.results.summary import summarise
from paper.analyses.mixture import overall_contrast, phase_contrasts
from paper.analyses.reproduction import PHASES
from paper.scorecard.ledger import published

CONDITIONS = dict(zip(("csminus", "csplus"), PAPER_DESIGN.conditions, strict=True))
# The paper turns each contrast so that the phase which it finds the better comes first.
PHASE_PAIRS = {1: (("cond", "pre"), ("cond", "post")), 2: (("pre", "cond"), ("cond", "post"))}


@dataclass(frozen=True)
class Profiles:
    """A mixture's estimates, under the ids of the printed numbers less their prefix ``mixture.``."""

    summary: pd.DataFrame
    rows: dict[str, pd.Series]

    @classmethod
    def of(cls, fit: Fit) -> "Profiles":
        summary = summarise(fit)
        cells = summary.set_index(["quantity", "group", "phase", "condition"]).sort_index()
        rows = {
            "share": cells.loc["share", subgroup_label(1), "", ""],
            "overall_effect": overall_contrast(fit).iloc[0],
        }
        for group, pairs in PHASE_PAIRS.items():
            label = subgroup_label(group)
            for short, phase in PHASES.items():
                for name, condition in CONDITIONS.items():
                    rows[f"group{group}.{short}.{name}"] = cells.loc["recognition", label, phase, condition]
                rows[f"group{group}.{short}.effect"] = cells.loc["odds_ratio", label, phase, "CS+"]
            for first, second in pairs:
                table = phase_contrasts(fit, [(PHASES[first], PHASES[second])])
                contrasts = table[table["group"] == label].set_index(["over", "condition"]).sort_index()
                rows[f"group{group}.{first}_vs_{second}"] = contrasts.loc["sum", ""]
                rows[f"group{group}.{first}_vs_{second}.csminus"] = contrasts.loc["condition", "CS-"]
        for short, phase in PHASES.items():
            rows[f"gap.{short}"] = cells.loc["odds_ratio", "subgroup 2 vs subgroup 1", phase, "CS+"]
        return cls(summary, rows)

    def __getitem__(self, name: str) -> pd.Series:
        return self.rows[name]

    def printed(self) -> dict[str, pd.Series]:
        """The rows that the paper prints, by their full id."""
        ids = published().index
        return {id: self[id.removeprefix("mixture.")] for id in ids[ids.str.startswith("mixture.")]}

    def table(self) -> pd.DataFrame:
        """Table 1, as it reads."""
        return pd.DataFrame(
            {
                "Subgroup": str(group),
                "Phase": phase.capitalize(),
                "CS−": with_interval(self[f"group{group}.{short}.csminus"], bounded=True),
                "CS+": with_interval(self[f"group{group}.{short}.csplus"], bounded=True),
                "Odds ratio": with_interval(self[f"group{group}.{short}.effect"]),
                "Pr(ROPE)": probability(self[f"group{group}.{short}.effect"]["pr_rope"]),
            }
            for group in PHASE_PAIRS
            for short, phase in PHASES.items()
        )

    def causes(self) -> dict[str, str]:
        ours = self.printed()
        return {
            id: f"The printed value is one over a rounded {number(1 / published()['value'][id])}; "
            f"ours is one over {number(1 / ours[id]['mean'], 3)}."
            for id in ("mixture.group1.cond_vs_post", "mixture.group2.pre_vs_cond")
        }


def weight_name(weight: str) -> str:
    return "Overall memory" if weight == "memory" else sentence_case(label(weight))


def weight_table(weights: pd.DataFrame) -> pd.DataFrame:
    """The table of `subgroup_weights`, as it reads."""

    def part(quantity: str, group: str) -> pd.DataFrame:
        return weights[(weights["quantity"] == quantity) & (weights["group"] == group)].set_index("weight")

    differences = part("difference", subgroup_label(2))
    columns = {
        f"Subgroup {group}": part("mean", subgroup_label(group)).apply(with_interval, axis=1)
        for group in (1, 2)
    }
    columns |= {
        "Difference": differences.apply(with_interval, axis=1),
        "Pr(ROPE)": differences["pr_rope"].map(probability),
        "SD": part("sd", "")["mean"].map(number),
    }
    return pd.DataFrame(columns).rename(index=weight_name).rename_axis("Weight")


def contrast_table(contrasts: pd.DataFrame) -> pd.DataFrame:
    """The table of `phase_contrasts`, as it reads."""
    headings = {"sum": "Product", "average": "Average", "conditionCS-": "CS−", "conditionCS+": "CS+"}
    shown = contrasts.assign(
        Subgroup=contrasts["group"].str.removeprefix("subgroup "),
        Against=contrasts["versus"].str.capitalize(),
        heading=(contrasts["over"] + contrasts["condition"]).map(headings),
        text=contrasts.apply(with_interval, axis=1),
    ).pivot(index=["Subgroup", "Against"], columns="heading", values="text")
    return shown[list(headings.values())].sort_index(ascending=[True, False]).rename_axis(columns=None)
