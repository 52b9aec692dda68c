"""What a report's prose needs to know of the data and the model."""

import re
from typing import Any

import numpy as np

from oldnew.data.counts import Counts
from oldnew.data.design import Factor, Slope
from oldnew.models.family import Parameter
from oldnew.models.model import COVARIANCES, Model
from oldnew.models.priors import meaning
from oldnew.present.notation import NO_BREAK, listing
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
        "slopes": [_slope(slope, fit) for slope in design.slopes],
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
    ropes = _by_text(
        {name: f"±{rules.rope_of(each):g} {each.link.unit}" for name, each in _judged(fit).items()}
    )
    units = _by_text({name: each.link.unit for name, each in _judged(fit).items()})
    in_the_past = COVARIANCES[model.covariance].replace("may", "could").replace(" are ", " were ")
    within = {factor.name for factor in structure.design.within}
    return {
        "title": model.family.title,
        "methods": curly(model.family.methods),
        "equations": model.family.equations,
        "parameters": list(structure.parameters),
        "equal": analysis.provenance.equal,
        "formulas": [str(formula) for formula in model.formulas],
        "covariance": in_the_past.replace("weights", "parameters"),
        "items": len(fit.layout.items) if structure.item_parts else 0,
        "categories": fit.counts.categories if "category_effect" in fit.posterior else [],
        "paper_coding": model.coding == "paper" and {"phase", "condition"} <= within,
        "priors": _priors(
            [each.model for each in (fit, analysis.mixture, *analysis.curves.values()) if each]
        ),
        "interval": f"{100 * rules.interval:g}%",
        "ropes": [
            f"{rope} for {listing(names)}" if len(ropes) > 1 else rope for rope, names in ropes.items()
        ],
        "units": [
            f"{unit} for {listing(names)}" if len(units) > 1 else unit for unit, names in units.items()
        ],
        "sampling": vars(fit.diagnostics) | {"seed": str(fit.task.sampling.seed)},
        "versions": fit.versions,
    }


def _judged(fit: Result) -> dict[str, Parameter]:
    """The parameters that can have effects, by their names in a sentence."""
    structure = fit.structure
    return {
        parameter_phrase(fit.model, name): parameter
        for name, parameter in structure.parameters.items()
        if parameter.crossed or len(structure.formulas[name].terms) > 1
    }


def _priors(models: list[Model]) -> list[str]:
    """Each distribution once, with all that it applies to."""
    uses = {
        re.sub("^(?=grand|length|amplitude|shares)", "the ", meaning(name)): text.replace("-", "−")
        for model in models
        for name, text in model.used_priors.items()
    }
    return [f"{text} on {listing(names)}" for text, names in _by_text(uses).items()]


def _by_text(texts: dict[str, str]) -> dict[str, list[str]]:
    """The names that have each text."""
    return {text: [name for name in texts if texts[name] == text] for text in texts.values()}


def _factor(factor: Factor, counts: Counts) -> dict[str, Any]:
    levels = [f"“{level}”" for level in factor.levels]
    if factor.scope == "between":
        sizes = counts.participants[factor.name].value_counts().reindex(factor.levels, fill_value=0)
        levels = [f"{level} (n{NO_BREAK}={NO_BREAK}{n:,})" for level, n in zip(levels, sizes, strict=True)]
    return vars(factor) | {"levels": levels}


def _slope(slope: Slope, fit: Result) -> dict[str, str]:
    centre, sd = (f"{value:.4g}".replace("-", "−") for value in fit.structure.standards[slope.name])
    return vars(slope) | {"centre": centre, "sd": sd}


def _middle_cut(scales: tuple[int, ...]) -> str:
    """As `Counts.means_old` has it."""
    cuts = [f"above {(length + 1) // 2}" + f" of {length}" * (len(scales) > 1) for length in scales]
    return f"For hits and false alarms, ratings {listing(cuts)} counted as “old”."
