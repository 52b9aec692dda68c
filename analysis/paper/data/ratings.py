"""Everyone's confidence ratings on one scale."""

from dataclasses import replace

import numpy as np

from oldnew.data.counts import SCALE, Counts
from oldnew.errors import InputError
from oldnew.models.estimates import PAPER_SCALE
from paper.edition import Edition


def four_level_ratings(edition: Edition) -> Counts:
    """From surely new to surely old, with study 1's eight levels joined in pairs.

    One scale is several times cheaper to sample than two. Pictures are added up within each cell.
    """
    if edition.experiment.ratings is None:
        raise InputError(edition.experiment.no_ratings)
    return on_four_levels(edition.experiment.ratings.added_up())


def on_four_levels(ratings: Counts) -> Counts:
    lengths = ratings.participants[SCALE].to_numpy()[ratings.rows["participant"]]
    n = np.zeros((len(lengths), PAPER_SCALE), np.int64)
    for length in ratings.design.scales:
        theirs = lengths == length
        n[theirs] = ratings.n[theirs, :length].reshape(theirs.sum(), PAPER_SCALE, -1).sum(axis=-1)
    participants = ratings.participants.assign(**{SCALE: PAPER_SCALE})
    return replace(ratings, design=ratings.design.rated(PAPER_SCALE), participants=participants, n=n)
