"""What the first page and the discussion take from the other chapters."""

from typing import Any

import pandas as pd
from oldnew.results.populations import NORMAL

from oldnew.present.notation import listing, number
from oldnew.publish.page import Page
from oldnew.results.subgroups import Evidence
from paper.scorecard.ledger import FINDINGS
from paper.scorecard.verdicts import VERDICTS
from paper.scorecard.views import FAMILIES

READINGS = {
    "two groups": "Two groups predicted new participants clearly better than any single population that we tried.",
    "one population": "If groups like the fitted ones were real, the model of two groups would have predicted new "
    "participants better than it did. The profiles are better read as the two ends of a continuum than as two "
    "kinds of people.",
    "undecided": "No model of two groups predicted clearly better than one population, but the best of them could "
    "not be ruled out either. The profiles need not be two kinds of people: they may be the two ends of a continuum.",
}


def reading(evidence: Evidence) -> str:
    """What the verdict on subgroups means, without its figures."""
    return evidence.explanation if evidence.comparison.gain(NORMAL) is None else READINGS[evidence.verdict]


def share_findings(page: Page) -> dict[str, Any]:
    """Give a page each finding's sentence and flag, and the outcome of the subgroup chapter; return that text."""
    findings = {record.value["key"]: record.value for record in page.records(FINDINGS)}
    holds = {key: bool(finding["holds"]) for key, finding in findings.items()}
    page.values(profiles_found=holds["first_profile_proactive"] and holds["second_profile_not_proactive"])

    [subgroups] = (record.value for record in page.records("subgroups"))
    page.values(**{name: subgroups[name] for name in ("uninformative", "graded", "graded_per_item")})
    text = {key: finding["sentence"] for key, finding in findings.items()} | {
        "verdict": subgroups["verdict"],
        "reading": subgroups["reading"],
        "papers_groups": subgroups["papers_groups"],
        "n_null": subgroups["null"]["data_sets"],
        "null_clusters": subgroups["null"]["two_clusters"],
        "null_share": subgroups["null"]["share_outside_rope"],
        "reliability": number(subgroups["proactive_reliability"], bounded=True),
    }
    page.values(**text | findings)
    return text


def reproduction_sentence(card: pd.DataFrame, findings: dict[str, int]) -> str:
    """How the scorecard came out, and in which analyses the differences lie."""
    counts = card["verdict"].value_counts().reindex(VERDICTS, fill_value=0)
    families = card.query("verdict == 'differs'").index.str.split(".").str[0].value_counts()
    where = listing(f"{count} under “{FAMILIES[name]}”" for name, count in families.items())
    return (
        f"Of the {len(card) - counts['no data']} numbers in the paper and in the experiments’ original report that "
        "these data allow us to recompute, "
        f"{counts['reproduced']} are reproduced, {counts['close']} are close and {counts['differs']} differ"
        f"{f' ({where})' if len(families) else ''}. "
        f"Of the paper’s {findings['hold'] + findings['fail']} verbal findings that we could test, "
        f"{findings['hold']} hold."
    )


def papers_groups(criteria: pd.DataFrame) -> str:
    """Where the paper's own mixture stands among the simulations of `paper_criteria`, whose first row is the data."""
    gain = criteria["gain"].iloc[0]
    if pd.isna(gain):
        return "The paper’s mixture did not converge on the data, so it has no score."
    as_low = (criteria["gain"] <= gain).groupby(criteria["source"]).sum()
    scored = criteria.groupby("source")["gain"].count()
    return (
        f"In the data, the paper’s two groups scored {'higher' if gain > 0 else 'lower'} for new participants than "
        f"one population did (by {number(abs(gain), 1)} in log predictive density, standard error "
        f"{number(criteria['gain_se'].iloc[0], 1)}). They scored at least that poorly in "
        f"{as_low['two groups']} of {scored['two groups']} data sets simulated from those groups, and in "
        f"{as_low['one population']} of {scored['one population']} simulated from one population."
    )
