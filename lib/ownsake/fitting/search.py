"""Finding a model's maximum likelihood: each person's own parameters, and at most one that all share."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ownsake.declaration import Parameter
from ownsake.fitting.objective import Objective
from ownsake.fitting.optimiser import minimise
from ownsake.progress import progress

STARTS = 24
PEOPLE_PER_TASK = 100  # fewer than this are not worth a thread
GRID_POINTS = 8
MOST_REFINEMENTS = 40
WORTH_REFINING = 1e-6  # in log likelihood


class Optimum(NamedTuple):
    points: np.ndarray  # [person, parameter]
    losses: np.ndarray
    converged: np.ndarray


@dataclass(frozen=True)
class Problem:
    """One model on one set of people."""

    name: str
    objective: Objective
    held: np.ndarray  # a value for every kernel input; those in `own` and `shared` are replaced
    own: dict[int, Parameter]  # by their place among the inputs
    shared: dict[int, Parameter]
    workers: int

    def descend(self, starts: np.ndarray) -> Optimum:
        """Each person's best own parameters, from starts [person, start, parameter]."""
        free = np.array(list(self.own), np.int64)
        bounds = np.array([parameter.bounds for parameter in self.own.values()], float).reshape(-1, 2)
        knees = np.array([parameter.knee for parameter in self.own.values()], float)
        everyone = range(self.objective.people)
        if len(everyone) <= PEOPLE_PER_TASK:
            return Optimum(*minimise(self.objective, starts, free, bounds, knees))
        tasks = [everyone[first : first + PEOPLE_PER_TASK] for first in everyone[::PEOPLE_PER_TASK]]
        with ThreadPoolExecutor(self.workers) as threads:
            parts = threads.map(
                lambda some: minimise(self.objective, starts, free, bounds, knees, some), tasks
            )
            return Optimum(*map(np.concatenate, zip(*progress(parts, self.name, len(tasks)), strict=True)))

    def fresh_starts(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """A Latin hypercube, the same for everyone, so that nobody's fit depends on their place in the table."""
        starts = np.tile(self.held, (count, 1))
        for slot, parameter in self.own.items():
            starts[:, slot] = spread_over(parameter, (rng.permutation(count) + rng.random(count)) / count)
        return np.broadcast_to(starts, (self.objective.people, *starts.shape))


def spread_over(parameter: Parameter, fractions: np.ndarray) -> np.ndarray:
    """Points so far along the parameter's range of starts, on the scale that is searched."""
    low, high = np.arcsinh(np.array(parameter.starts) / parameter.knee)
    return np.clip(parameter.knee * np.sinh(low + fractions * (high - low)), *parameter.bounds)


def search(problem: Problem, starts: int, simpler: Optimum | None, rng: np.random.Generator) -> Optimum:
    """The best point found. The optimum of a `simpler` model inside this one is a start too."""
    known = [simpler] if simpler else []
    if problem.shared:
        return _search_profile(problem, starts, known, rng)
    return problem.descend(_gather(known, problem.fresh_starts(starts, rng)))


def _gather(optima: list[Optimum], *fresh: np.ndarray) -> np.ndarray:
    return np.concatenate([*(optimum.points[:, np.newaxis] for optimum in optima), *fresh], axis=1)


def _search_profile(problem: Problem, starts: int, known: list[Optimum], rng: np.random.Generator) -> Optimum:
    """Minimise the group's loss over the shared parameter, refitting everyone at each value tried.

    That profile can have several dips, as people switch between their own local optima. So it is first
    sampled on a grid, and then wherever a cubic through the known heights and slopes promises a lower loss.
    """
    ((slot, parameter),) = problem.shared.items()
    optima: dict[float, Optimum] = {}
    slopes: dict[float, float] = {}

    def visit(value: float, points: np.ndarray) -> None:
        points[:, :, slot] = value
        optima[value] = problem.descend(points)
        # With everyone at their own optimum, the profile's slope is the partial derivative.
        slopes[value] = problem.objective.evaluate(optima[value].points[:, np.newaxis])[1][:, 0, slot].sum()

    def nearest(value: float, count: int) -> list[Optimum]:
        return [optima[other] for other in sorted(optima, key=lambda other: abs(other - value))[:count]]

    def lowest() -> float:
        return min(optima, key=lambda value: optima[value].losses.sum())

    grid = sorted(
        {*parameter.bounds, *spread_over(parameter, np.linspace(0, 1, GRID_POINTS) ** 0.6).tolist()}
    )
    for value in progress(grid, problem.name):
        visit(value, _gather(nearest(value, 1), problem.fresh_starts(-(-starts // 4), rng)))
    for optimum in known:
        value = float(optimum.points[0, slot])
        visit(value, _gather([optimum, *nearest(value, 2)]))
    for value in sorted(optima, reverse=True):  # pass what each value found to its neighbours
        visit(value, _gather(nearest(value, 4)))

    for final in (False, True):
        if final:
            visit(lowest(), _gather(nearest(lowest(), 8), problem.fresh_starts(starts, rng)))
        for _ in range(MOST_REFINEMENTS):
            value = _most_promising({value: (optima[value].losses.sum(), slopes[value]) for value in optima})
            if value is None:
                break
            visit(value, _gather(nearest(value, 4)))
    best = optima[lowest()]
    return best._replace(converged=best.converged & (value is None))


def _most_promising(profile: dict[float, tuple[float, float]]) -> float | None:
    """Where cubics through (height, slope) pairs dip furthest below every known height, if they do."""
    choice, floor = None, min(height for height, _ in profile.values()) - WORTH_REFINING
    for (left, (low, low_slope)), (right, (high, high_slope)) in pairwise(sorted(profile.items())):
        width, rise = right - left, high - low
        # A slope is all but infinite where a bound makes some choice impossible; it says little a step away.
        limit = 10 * (abs(rise) + 1)
        a, b = (min(max(slope * width, -limit), limit) for slope in (low_slope, high_slope))
        square, cube = 3 * rise - 2 * a - b, a + b - 2 * rise
        discriminant = square**2 - 3 * cube * a
        if width > 1e-7 and discriminant > 0 and (denominator := square + discriminant**0.5) != 0:
            t = -a / denominator
            if 0 < t < 1 and (height := low + t * (a + t * (square + t * cube))) < floor:
                choice, floor = float(left + t * width), height
    return choice
