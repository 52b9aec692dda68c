"""The subgroup test on the book's data, and the simulations that put the paper's own evidence in context."""

from oldnew.paper.edition import Edition
from oldnew.results.subgroups import Evidence, judge_subgroups


def paper_evidence(edition: Edition) -> Evidence:
    """The test under the default preset, which is the one whose error rates were measured."""
    return judge_subgroups(edition.counts, seed=edition.seed, depth=None, runner=edition.runner)
