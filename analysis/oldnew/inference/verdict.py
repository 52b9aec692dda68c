"""A fit's diagnostics, and what they mean in plain words."""

from dataclasses import dataclass

from oldnew.inference.task import Sampling

# The share of divergent transitions that still counts as a trace.
DIVERGENCE_LIMIT = 0.002


@dataclass(frozen=True)
class Diagnostics:
    """The worst values over all population quantities. `draws` counts one chain."""

    chains: int
    draws: int
    ess_bulk: float
    ess_tail: float
    r_hat: float
    divergences: int
    slowest: str

    @property
    def diverged(self) -> bool:
        return self.divergences > DIVERGENCE_LIMIT * self.chains * self.draws

    def problems(self, sampling: Sampling) -> list[str]:
        """What stands between these draws and a result; nothing if the fit converged."""
        checks = {
            f"R-hat is {self.r_hat:.3f}, not under {sampling.r_hat}": self.r_hat < sampling.r_hat,
            f"the bulk ESS of {self.slowest!r} is {self.ess_bulk:.0f}, not {sampling.ess}": (
                self.ess_bulk >= sampling.ess
            ),
            f"the lowest tail ESS is {self.ess_tail:.0f}, not {sampling.ess // 2}": (
                self.ess_tail >= sampling.ess / 2
            ),
            f"{self.divergences} transitions diverged, more than 1 in {1 / DIVERGENCE_LIMIT:.0f}": not self.diverged,
        }
        return [problem for problem, passed in checks.items() if not passed]

    def shortfall(self, sampling: Sampling) -> float:
        """Roughly how many times the present draws would be enough."""
        return max(
            sampling.ess / self.ess_bulk,
            sampling.ess / 2 / self.ess_tail,
            (self.r_hat - 1) / (sampling.r_hat - 1),
        )

    def __str__(self) -> str:
        return (
            f"{self.chains} chains of {self.draws:,} draws; lowest ESS {self.ess_bulk:,.0f}, "
            f"highest R-hat {self.r_hat:.3f}, {self.divergences} divergences"
        )
