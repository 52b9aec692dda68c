"""Claims that rest on a fit which may be missing, and the words in which their tests report an effect."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from oldnew.models.scales import LOG_ODDS

from oldnew.present.notation import NO_BREAK, probability, with_interval
from oldnew.results.decisions import Decision, decide
from paper.scorecard.ledger import Ledger

NO_MIXTURE = "The mixture did not converge on these data."

# Whether the claim holds, and a sentence that is true either way.
Outcome = tuple[bool, str]


@dataclass(frozen=True)
class Claim:
    """One of the paper's verbal findings, in our words. Its name in the scorecard is that of its test."""

    text: str
    test: Callable[[Any], Outcome]


def claim(text: str) -> Callable[[Callable[[Any], Outcome]], Claim]:
    return lambda test: Claim(text, test)


def judge(ledger: Ledger, claims: Iterable[Claim], results: Any) -> None:
    for each in claims:
        holds, sentence = each.test(results)
        ledger.described(each.test.__name__, each.text, holds=holds, sentence=sentence)


def leave_untested(ledger: Ledger, claims: Iterable[Claim], *, why: str) -> None:
    for each in claims:
        ledger.untested(each.test.__name__, each.text, why=why)


def ratio_decision(row: Any) -> Decision:
    return decide(row, LOG_ODDS.rope, odds_ratio=True)


def in_rope(row: Any) -> str:
    share = probability(row["pr_rope"])
    sign, digits = (share[0], share[1:]) if share[0] in "<>" else ("=", share)
    return NO_BREAK.join(["Pr(ROPE)", sign, digits])


def ratio(row: Any) -> str:
    return f"odds ratio{NO_BREAK}{with_interval(row)}"


def odds(row: Any) -> str:
    return f"{ratio(row)}, {in_rope(row)}"


def advantage(decision: Decision) -> str:
    """As in "the CS+ had ...".

    Examples
    --------
    >>> advantage(Decision("clear", -1)), advantage(Decision("uncertain", 0))
    ('a clear disadvantage', 'no reliable advantage')
    """
    if not decision.sign:
        return "no reliable advantage"
    return f"a {decision.strength} {'advantage' if decision.sign > 0 else 'disadvantage'}"


def compared(decision: Decision) -> str:
    """As in "these items were recognised ... those"."""
    return {1: "better than", 0: "not reliably better than", -1: "worse than"}[decision.sign]
