"""What the report says about the design and the sampling, and which of its passages apply."""

from oldnew.present.notation import listing, number
from oldnew.reporting.analysis import MOST_COVARIATES, Analysis


def design_flags(analysis: Analysis) -> dict[str, bool]:
    counts, design, learning = analysis.counts, analysis.counts.design, analysis.learning
    flags = {
        "phases": len(design.phases) > 1,
        "conditions": len(design.conditions) > 1,
        "cells": design.n_old_cells > 1,
        "pools": len(design.pools) > 1,
        "shared_new": design.n_old_cells > len(design.pools),
        "groups": len(counts.groups) > 1,
        "studies": len(counts.studies) > 1,
        "categories": counts.category_code is not None,
        "log_odds": analysis.fit.model.scale.log_odds,
        "notes": bool(analysis.notes),
        "omissions": bool(analysis.omissions),
        "two_groups": analysis.verdict["verdict"] == "two groups" and analysis.mixture is not None,
        "learning": learning is not None,
        "joint_mode": learning is not None and learning.mode == "joint",
        "missed_wrong": learning is not None and learning.missed == "wrong",
    }
    flags |= {
        f"model_{name}": analysis.settings.model.replace("-", "_") == name
        for name in ("2ht", "2ht_mean", "1ht", "sdt", "sdt_centred")
    }
    return flags | {f"curve_{place + 1}": place < len(analysis.curves) for place in range(MOST_COVARIATES)}


def design_texts(analysis: Analysis) -> dict[str, str]:
    """Those that the design does not have are left out."""
    counts, design, fit = analysis.counts, analysis.counts.design, analysis.fit
    sizes = counts.participants["group"].value_counts()
    texts = {
        "participants": f"{len(counts):,}",
        "answers": f"{counts.n_trials.sum():,}",
        "phases": listing(design.phases),
        "conditions": listing(design.conditions),
        "reference": design.conditions[0],
        "groups": listing((f"{group} (n = {sizes[group]})" for group in counts.groups), empty=""),
        "reference_group": "".join(counts.groups[:1]),
        "studies": str(len(counts.studies)),
        "categories": " less ".join(reversed(counts.categories[:2])),
        "model": fit.model.definition.title.partition(",")[0],
        "rope": number(fit.model.scale.rope),
        "unit": "log-odds" if fit.model.scale.log_odds else "z units",
        "model_name": analysis.settings.model,
        "preset": analysis.settings.preset,
        "depth": analysis.settings.depth,
        "seed": str(analysis.settings.seed),
        "chains": str(fit.diagnostics.chains),
        "draws": f"{fit.diagnostics.draws:,}",
        "ess": f"{int(fit.diagnostics.ess_bulk):,}",
        "r_hat": number(fit.diagnostics.r_hat, 3),
        "divergences": str(fit.diagnostics.divergences),
        "verdict": analysis.verdict["verdict"],
        "omissions": " ".join(analysis.omissions),
    }
    texts |= {f"{name}_version": fit.versions[name] for name in ("oldnew", "pymc", "blackjax", "arviz")}
    return {name: text for name, text in texts.items() if text}
