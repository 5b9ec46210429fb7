"""Sampling one hierarchical model until it has converged, or until we give up and say so."""

import math
import zlib
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ownsake.declaration import Setup
from ownsake.fitting.crew import Crew
from ownsake.fitting.diagnostics import Summary, summarise
from ownsake.fitting.kernels import load_kernel
from ownsake.fitting.nuts import STATISTICS, Effort, sample
from ownsake.fitting.sketch import Sketch, flat_sketch, partners_of, sketch_near

WORST_R_HAT = 1.01
STUCK_R_HAT = 1.15  # below this, the chains are taken to be merely slow
ROUGH_R_HAT = 1.05  # all that is asked of a rough run, or of a tempered run's parameters
FEWEST_EFFECTIVE, ROUGH_EFFECTIVE = 400, 100
MOST_VALUES = 250_000_000  # in one model's draws, which is 2 GB
MOST_DIVERGENT = 0.001  # as a share of the draws
CAREFUL = (0.92, 0.98, 0.995)  # target acceptances to go up through, while runs diverge
MARGIN, MOST_GROWTH = 1.5, 4  # a slow run's shortfall is itself uncertain, so it is overshot, within a limit
# A pilot need not converge. But its first steps fling a few people out to where the likelihood is flat, and among
# hundreds a shorter warm-up leaves some there.
PILOT = Effort(chains=1, tune=100, draws=20)
PILOTS, PILOT_DEPTH = 2, 5


@dataclass(frozen=True)
class Draws:
    """A model's draws [quantity, chain, draw]: for each parameter its people, then any population mean and SD."""

    setup: Setup
    values: np.ndarray
    log_likelihood: np.ndarray  # [chain, draw]; computed only when tempered
    statistics: dict[str, np.ndarray]
    summary: Summary
    effort: Effort
    tries: int
    tempered: bool
    rough: bool

    def places(self, parameter: str) -> tuple[slice, slice]:
        """Where a parameter's people are among the quantities, and where its mean and SD are."""
        return places_of(self.setup)[parameter]

    @property
    def divergences(self) -> int:
        return int(self.statistics["diverging"].sum())

    @property
    def diverged(self) -> bool:
        return self.divergences > MOST_DIVERGENT * self.log_likelihood.size

    @cached_property
    def reported(self) -> Summary:
        """Of what the run is for. WBIC is the mean of one quantity, the log likelihood."""
        varies = self.tempered and np.ptp(self.log_likelihood)
        return summarise(self.log_likelihood[np.newaxis]) if varies else self.summary

    @property
    def shortfall(self) -> float:
        """About how many times as long the chains would have to be to meet the limits on R-hat and ESS."""
        worst, fewest = (ROUGH_R_HAT, ROUGH_EFFECTIVE) if self.rough else (WORST_R_HAT, FEWEST_EFFECTIVE)
        ratios = [
            (self.reported.r_hat.max() - 1) / (worst - 1),
            (self.summary.r_hat.max() - 1) / (ROUGH_R_HAT - 1),
            fewest / self.reported.ess_bulk.min(),
        ]
        return float(np.max(ratios))  # NaN if any is

    @property
    def disagreement(self) -> float:
        """The worst R-hat of the parameters and of what is reported."""
        return float(np.maximum(self.summary.r_hat.max(), self.reported.r_hat.max()))

    @property
    def mixed(self) -> bool:
        return self.shortfall <= 1

    @property
    def converged(self) -> bool:
        return self.mixed and not self.diverged

    def diagnostics(self) -> dict[str, Any]:
        return {
            "converged": self.converged,
            "worst_r_hat": float(np.nan_to_num(self.summary.r_hat.max(), nan=1e9, posinf=1e9)),
            "least_ess_bulk": float(self.reported.ess_bulk.min()),
            "divergences": self.divergences,
            "tries": self.tries,
            "rough": self.rough,
            **vars(self.effort),
        }

    def inputs(self, person: int) -> np.ndarray:
        """One person's kernel inputs [draw, input]."""
        points = np.tile(self.setup.held, (self.log_likelihood.size, 1))
        for name, (people, _) in places_of(self.setup).items():
            points[:, list(self.setup.slots[name])] = self.values[people][person].reshape(-1, 1)
        return points


def sample_until_converged(
    setup: Setup,
    temper: float,
    effort: Effort,
    retries: int,
    seed: int,
    crew: Crew,
    label: str,
    rough: bool = False,
) -> Draws:
    """Short pilot runs find the coordinates. Then a run whose chains roughly agree is lengthened by another. Any
    other is replaced, by one in the coordinates that it suggests.
    """
    rng = np.random.default_rng([seed, zlib.crc32(label.encode())])
    posterior = make_posterior(setup, temper)
    near, apart = (partial(_first_point, setup, posterior.size, reach) for reach in (1, 2))
    for _ in range(PILOTS):
        posterior = _suggested_by(sample(posterior, near, PILOT, rng, crew, PILOT_DEPTH).draws, setup, temper)
    first, kept = effort, None
    room = MOST_VALUES // ((posterior.size + len(STATISTICS) + 1) * first.chains)
    for tries in range(1, retries + 2):
        chains = sample(posterior, apart, effort, rng, crew)  # so that R-hat can find a second mode
        chains = kept.followed_by(chains) if kept else chains
        values, total = chains.draws[:-1], replace(effort, draws=chains.draws.shape[2])
        draws = Draws(
            setup,
            values,
            chains.draws[-1],
            chains.statistics,
            summarise(values, crew.map),
            total,
            tries,
            temper != 1,
            rough,
        )
        if draws.converged or tries > retries:
            break
        effort = _next_effort(draws, first, room)
        kept = chains if draws.disagreement <= ROUGH_R_HAT and not draws.diverged else None
        if not kept:
            posterior = _suggested_by(values, setup, temper)
        elif effort.draws < 2 * total.draws:
            break
        else:
            effort = replace(total, draws=effort.draws - total.draws)
    return draws


def _next_effort(failed: Draws, first: Effort, room: int) -> Effort:
    """Longer if it mixed badly, up to `room` draws a chain, and with smaller steps if it diverged."""
    effort = failed.effort
    if not failed.mixed:
        if failed.disagreement < STUCK_R_HAT and not failed.diverged:
            wanted = effort.draws * math.ceil(min(MOST_GROWTH, MARGIN * failed.shortfall))
        else:
            wanted = first.draws * min(failed.tries + 1, 3)
        effort = replace(effort, tune=2 * first.tune, draws=max(effort.draws, min(wanted, room)))
    if failed.diverged:
        higher = [accept for accept in CAREFUL if accept > effort.target_accept]
        effort = replace(effort, target_accept=min(higher, default=effort.target_accept))
    return effort


def _first_point(setup: Setup, size: int, reach: float, seed: int) -> np.ndarray:
    """Noise starts small: where it is large the likelihood is flat, and among many people someone stays there."""
    point = np.random.default_rng(seed).uniform(-reach, reach, size)
    for name, (people, _) in places_of(setup).items():
        if setup.priors[name].kind == "scale":
            point[people] = point[people] / 2 - 1.5
    return point


def make_posterior(setup: Setup, temper: float = 1, sketch: Sketch | None = None) -> Any:
    slots = [setup.slots[name] for name in setup.priors]
    levels = list(zip(setup.priors.values(), slots, partners_of(setup), strict=True))
    return load_kernel(__package__).Posterior(
        setup.likelihood, levels, setup.held, temper, flat_sketch(setup) if sketch is None else sketch
    )


def places_of(setup: Setup) -> dict[str, tuple[slice, slice]]:
    places, first = {}, 0
    for name, prior in setup.priors.items():
        middle = first + setup.likelihood.people
        places[name] = slice(first, middle), slice(middle, first := middle + 2 * (prior.kind != "scale"))
    return places


def _suggested_by(values: np.ndarray, setup: Setup, temper: float) -> Any:
    """The posterior, in coordinates that suit these draws [quantity, chain, draw]."""
    spread = np.linspace(0, values[0].size - 1, PILOT.draws).astype(int)
    some = values.reshape(len(values), -1)[:, spread]
    people = np.array([some[people].T for people, _ in places_of(setup).values()])
    return make_posterior(setup, temper, sketch_near(setup, people, temper))
