"""One edition of the book: its data, its depth and its seed, with the fits that follow from them."""

import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import joblib
import pandas as pd

from oldnew.data.counts import Counts
from oldnew.data.experiment import Experiment
from oldnew.folders import replacing
from oldnew.inference.runner import Runner
from oldnew.inference.task import DEPTHS, Sampling, Task
from oldnew.models.model import Model
from oldnew.reporting.result import Result
from paper.data.source import Source, find_data, read_paper_data

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / "_build" / "cache"
DATA_SOURCES = ("oldnew/data/*", "oldnew/models/**/*", "paper/data/*")

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(frozen=True)
class Edition:
    """What every chapter starts from. Fits are kept, so that each is done once."""

    source: Source
    depth: str
    seed: int
    runner: Runner

    @cached_property
    def experiment(self) -> Experiment:
        return self.remember("experiment", self._read, sources=DATA_SOURCES, any_depth=True)

    @property
    def counts(self) -> Counts:
        return self.experiment.counts

    def sampling(self, *, at_most: str = "paper") -> Sampling:
        """The edition's depth, or a lower one for side analyses."""
        return Sampling.at(min(self.depth, at_most, key=DEPTHS.__getitem__), seed=self.seed)

    def side_sampling(self) -> Sampling:
        """For a fit that serves for population estimates alone."""
        return replace(self.sampling(at_most="standard"), kept_draws=1, scored_draws=0)

    def unscored_sampling(self) -> Sampling:
        """For a side fit whose predictions are also checked against the data."""
        return replace(self.sampling(at_most="standard"), scored_draws=0)

    def learning_rates(self, missed: str = "wrong") -> pd.Series:
        def estimate() -> pd.Series:
            from oldnew.inference.learning import learning_rates

            return learning_rates(self.experiment.expectancy, missed=missed)  # type: ignore[arg-type]

        rates = self.remember(
            f"learning-rates-{missed}",
            estimate,
            sources=(*DATA_SOURCES, "oldnew/inference/learning.py"),
            any_depth=True,
        )
        return rates.reindex(self.counts.participants.index)

    def task(
        self,
        model: Model,
        counts: Counts | None = None,
        *,
        covariates: pd.DataFrame | None = None,
        sampling: Sampling | None = None,
    ) -> Task:
        """By default for everyone's old/new answers, at the edition's depth."""
        return Task(model, self.counts if counts is None else counts, sampling or self.sampling(), covariates)

    def fit(self, model: Model, counts: Counts | None = None, **options: Any) -> Result:
        """The fit of a `task`. If it did not converge, asking it for a result is an error."""
        return Result.of(self.runner.run([self.task(model, counts, **options)])[0])

    def run(self, tasks: Mapping[Key, Task]) -> dict[Key, Result]:
        return dict(zip(tasks, map(Result.of, self.runner.run(list(tasks.values()))), strict=True))

    def remember(
        self,
        name: str,
        compute: Callable[[], Value],
        *,
        sources: Sequence[str] = ("**/*",),
        any_depth: bool = False,
    ) -> Value:
        """Compute something once for this edition and this state of the package, or of some of its files."""
        edition = replace(self, depth="any") if any_depth else self
        path = CACHE / "values" / f"{name}-{edition.key(sources)}.pickle"
        if not path.exists():
            value = compute()
            with replacing(path) as draft:
                draft.write_bytes(pickle.dumps(value))
        return pickle.loads(path.read_bytes())

    def key(self, sources: Sequence[str] = ("**/*",)) -> str:
        files = sorted(path for pattern in sources for path in (ROOT / "analysis").glob(pattern))
        code = [path.read_bytes() for path in files if path.suffix in (".py", ".toml", ".json")]
        libraries = (ROOT / "requirements.lock").read_bytes()
        return joblib.hash((self.source.digest, self.depth, self.seed, code, libraries))

    def _read(self) -> Experiment:
        if self.source.folder is not None:
            return read_paper_data(self.source.folder)
        from paper.data.simulated import simulate_experiment

        return simulate_experiment(self.seed)


def open_edition(data: str | Path | None = None, depth: str = "standard", seed: int = 1) -> Edition:
    Sampling.at(depth, seed=seed)
    # Chapters run side by side, so each keeps to one core.
    return Edition(find_data(data, root=ROOT), depth, seed, Runner(CACHE / "fits", workers=1, progress=False))
