"""What a report's prose needs to know of the data and the model."""

import re
from typing import Any

import numpy as np

from oldnew.data.counts import Counts
from oldnew.data.design import Factor
from oldnew.models.model import COVARIANCES
from oldnew.models.priors import meaning
from oldnew.present.notation import listing
from oldnew.present.wording import curly, parameter_phrase
from oldnew.reporting.analysis import Analysis
from oldnew.reporting.result import Result

ANSWERS = {"old/new": "old/new answers", "ratings": "confidence ratings", "categories": "answers"}
EXCLUSION = re.compile(r"\b(left out|leave out|excluded)\b", re.IGNORECASE)


def data_facts(analysis: Analysis) -> dict[str, Any]:
    fit, provenance = analysis.fit, analysis.provenance
    counts, design = fit.counts, fit.counts.design
    by_status = {
        tree.status: counts.n_trials[:, design.cells["status"] == tree.status] for tree in design.trees
    }
    return {
        "participants": len(counts),
        "answers": counts.n_trials.sum(),
        "answers_are": ANSWERS[design.kind],
        "is_tree": design.kind == "categories",
        "scales": design.scales,
        "studies": len(counts.studies),
        "factors": [_factor(factor, counts) for factor in design.factors if len(factor.levels) > 1],
        "slopes": [
            _slope(slope.name, slope.scope, fit)
            for slope in design.slopes
            if slope.name in fit.structure.standards
        ],
        "groups": len(design.groups) > 1,
        "trials": {status: f"{np.median(trials):g}" for status, trials in by_status.items()},
        "cut": _middle_cut(design.scales) if design.scales else curly(provenance.cut),
        "unused_ratings": provenance.has_ratings and not design.scales,
        "notes": len(provenance.notes),
        "exclusions": [
            re.sub("^(Left out|Excluded)", lambda verb: f"We {verb[0].lower()}", curly(note))
            for note in provenance.notes
            # What only models of ratings leave out is no exclusion from another model.
            if EXCLUSION.search(note) and (design.scales or not note.startswith("Models of ratings"))
        ],
    }


def model_facts(analysis: Analysis) -> dict[str, Any]:
    fit = analysis.fit
    model, structure, rules = fit.model, fit.structure, fit.rules
    shown = [each.model for each in (fit, analysis.mixture, *analysis.curves.values()) if each]
    ropes: dict[str, list[str]] = {}
    for name, parameter in structure.parameters.items():
        if parameter.crossed or len(structure.formulas[name].terms) > 1:
            ropes.setdefault(f"±{rules.rope_of(parameter):g} {parameter.link.unit}", []).append(
                parameter_phrase(model, name)
            )
    priors: dict[str, list[str]] = {}
    for name, text in {name: text for each in shown for name, text in each.used_priors.items()}.items():
        priors.setdefault(text.replace("-", "−"), []).append(meaning(name))
    return {
        "title": model.family.title,
        "label": model.label,
        "methods": curly(model.family.methods),
        "equations": model.family.equations,
        "parameters": list(structure.parameters),
        "equal": analysis.provenance.equal,
        "formulas": [str(formula) for formula in model.formulas],
        "covariance": COVARIANCES[model.covariance]
        .replace("weights", "parameters")
        .replace("may", "could")
        .replace(" are ", " were "),
        "items": len(fit.layout.items) if structure.item_parts else 0,
        "categories": fit.counts.categories if "category_effect" in fit.posterior else [],
        "paper_coding": model.coding == "paper"
        and {"phase", "condition"} <= {each.name for each in structure.design.within},
        "priors": [f"{text} on {listing(uses)}" for text, uses in priors.items()],
        "interval": f"{100 * rules.interval:g}%",
        "ropes": [
            f"{rope} for {listing(names)}" if len(ropes) > 1 else rope for rope, names in ropes.items()
        ],
        "sampling": vars(fit.diagnostics) | {"seed": str(fit.task.sampling.seed)},
        "versions": fit.versions,
    }


def _factor(factor: Factor, counts: Counts) -> dict[str, Any]:
    sizes = counts.participants[factor.name].value_counts() if factor.scope == "between" else None
    levels = [
        f"“{level}”"
        + ("" if sizes is None else f" (n\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}{sizes.get(level, 0):,})")
        for level in factor.levels
    ]
    return vars(factor) | {"levels": levels}


def _slope(name: str, scope: str, fit: Result) -> dict[str, str]:
    centre, sd = (f"{value:.4g}".replace("-", "−") for value in fit.structure.standards[name])
    return {"name": name, "scope": scope, "centre": centre, "sd": sd}


def _middle_cut(scales: tuple[int, ...]) -> str:
    """As `Counts.means_old` has it."""
    cuts = [f"above {(length + 1) // 2}" + f" of {length}" * (len(scales) > 1) for length in scales]
    return f"For hits and false alarms, ratings {listing(cuts)} counted as “old”."
