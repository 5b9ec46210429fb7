"""The trials of one experiment, with the fits and summaries that several results share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any

import pandas as pd

from ownsake.errors import NotComputableError
from ownsake.fitting.fit import fit_models, make_request
from ownsake.fitting.record import Fit

if TYPE_CHECKING:
    from ownsake.fitting.evidence import Score
    from ownsake.stats import Statistic
    from ownsake.verbs import Study


def remembered[Function: Callable[..., Any]](function: Function) -> Function:
    """Compute a function of a sample once for each sample and set of arguments."""

    @wraps(function)
    def recall(sample: Sample, *arguments: Any, **keywords: Any) -> Any:
        key = (function, arguments, tuple(keywords.items()))
        if key not in sample.memory:
            with sample.watching() as doubts:
                sample.memory[key] = function(sample, *arguments, **keywords), doubts
        answer, doubts = sample.memory[key]
        sample.doubts.update(doubts)
        return answer

    return recall  # type: ignore[return-value]


def doubt_text(doubts: set[str]) -> str:
    return f"NOT CONVERGED: {', '.join(sorted(doubts))}" if doubts else ""


@dataclass(eq=False, repr=False)
class Sample:
    """What every result and figure is a function of, whether its checked trials are simulated or real."""

    study: Study
    trials: pd.DataFrame
    experiment: str | None = None
    seed: int = 0
    jobs: int | None = 1
    side_tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    effort: Mapping[str, Any] = field(default_factory=dict)  # options for its fits
    memory: dict[Any, Any] = field(default_factory=dict)
    doubts: set[str] = field(default_factory=set)  # models that did not converge; shared with derived samples

    @property
    def design(self) -> Any:
        return self.study.design(self.experiment)

    @cached_property
    def choices(self) -> pd.DataFrame:
        """The trials that were not missed."""
        return self.trials[self.trials[self.study.response].notna()]

    @contextmanager
    def watching(self) -> Iterator[set[str]]:
        """Collects the doubts about whatever is computed or recalled inside."""
        earlier, found = set(self.doubts), set[str]()
        self.doubts.clear()
        try:
            yield found
        finally:
            found.update(self.doubts)
            self.doubts.update(earlier)

    def compute(self, result: Callable[[Sample], Statistic]) -> Statistic:
        """A result, marked if it rests on a fit that has not converged."""
        with self.watching() as doubts:
            found = result(self)
        return found.noting(doubt_text(doubts))

    def require(self, *columns: str) -> None:
        if missing := [name for name in columns if name not in self.trials]:
            raise NotComputableError(f"needs the column {' and '.join(map(repr, missing))}")

    def side_table(self, name: str) -> pd.DataFrame:
        if name not in self.side_tables:
            raise NotComputableError(f"needs the table {name!r}")
        return self.side_tables[name]

    @remembered
    def fit(self, *models: str, criteria: tuple[str, ...] | None = None, **fixed: float) -> Fit:
        """These models, or else the paper's, fitted with any parameters given here held still."""
        fit = fit_models(
            self.study,
            self.trials,
            models or None,
            fixed,
            criteria,
            self.seed,
            self.jobs,
            None,
            **self.effort,
        )
        self.doubts.update(
            name for name, record in fit.run["models"].items() if not record.get("converged", True)
        )
        return fit

    @remembered
    def score(self, model: str, criterion: str) -> Score:
        """One criterion of a sampled model, with no run beyond the one that it needs."""
        from ownsake.fitting.hierarchical import Sampler

        request, _ = make_request(self.study, self.trials, model, seed=self.seed, jobs=self.jobs)
        score, diagnostics = Sampler(self.study, request, request.models[0], **self.effort).score(criterion)
        self.doubts.update([model] * (not diagnostics["converged"]))
        return score

    def where(self, rows: pd.Series, what: str) -> Sample:
        """The sample of some of the trials; `what` names them, should there be none."""
        if not rows.any():
            raise NotComputableError(f"needs {what}")
        return replace(self, trials=self.trials[rows], memory={})
