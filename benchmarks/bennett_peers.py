"""Bennett's two models under scipy's L-BFGS-B, tuned as ours are: counts, exact gradients, the same scales."""

import itertools

import numpy as np
import pandas as pd
from scipy.optimize import OptimizeResult, minimize, minimize_scalar
from scipy.special import expit

from ownsake.studies.bennett2016.cards import entropy_table

COSTS, KNEE = np.array([0.0, 1, 3, 5]), 0.01
BOUNDS = [tuple(np.arcsinh(np.array([-2, 10]) / KNEE)), (-20, np.log(100))]
# The summed entropy of each winning sequence of cards, which gives the informative value in closed form.
EXPOSURES, PATHS = np.unique(
    [
        sum(entropy_table(5, 0.5)[shown, sum(cards[:shown])] for shown in range(5))
        for cards in itertools.product((0, 1), repeat=5)
        if sum(cards) > 2
    ],
    return_counts=True,
)


def counts(trials: pd.DataFrame) -> np.ndarray:
    """[person, (informative, uninformative), price]"""
    cells = trials.groupby(["participant", "cost"])["informative"]
    chosen, total = cells.sum().unstack().to_numpy(), cells.count().unstack().to_numpy()
    return np.stack([chosen, total - chosen], axis=1)


def probability(own: np.ndarray, epsilon: float) -> tuple[np.ndarray, ...]:
    """For rows of (asinh k, log beta): the chance of an informative choice, and the steps on the way to it."""
    k, beta = KNEE * np.sinh(own[:, :1]), np.exp(own[:, 1:])
    terms, waiting = np.exp(-k * EXPOSURES) * PATHS / 32, 10 * np.exp(-6 * k)
    gap = terms.sum(axis=1, keepdims=True) * (20 - COSTS) - waiting
    gap_by_k = 6 * waiting - (terms @ EXPOSURES)[:, None] * (20 - COSTS)
    intended = expit(beta * gap)
    return np.clip((1 - epsilon) * intended + epsilon / 2, 1e-15, 1 - 1e-15), intended, beta, gap, gap_by_k


def loss(own: np.ndarray, epsilon: float, seen: np.ndarray) -> tuple[float, np.ndarray, float]:
    """The loss of any number of people, and its slopes in their own parameters and in epsilon."""
    p, intended, beta, gap, gap_by_k = probability(own, epsilon)
    by_p = seen[:, 1] / (1 - p) - seen[:, 0] / p
    by_gap = by_p * (1 - epsilon) * intended * (1 - intended) * beta
    slopes = np.column_stack(
        [(by_gap * gap_by_k).sum(axis=1) * KNEE * np.cosh(own[:, 0]), (by_gap * gap).sum(axis=1)]
    )
    return (
        -(seen[:, 0] * np.log(p) + seen[:, 1] * np.log1p(-p)).sum(),
        slopes,
        (by_p * (0.5 - intended)).sum(),
    )


def random_starts(count: int, penalty: bool, rng: np.random.Generator) -> np.ndarray:
    return np.column_stack([rng.uniform(0, 4, count) * penalty, rng.uniform(-1, 3, count)])


def person_by_person(trials: pd.DataFrame, penalty: bool, starts: int) -> float:
    """Brent's search over the slip rate, refitting each person from their last optimum and some new starts."""
    seen, rng = counts(trials), np.random.default_rng(0)
    bounds, last = [BOUNDS[0] if penalty else (0, 0), BOUNDS[1]], random_starts(len(seen), penalty, rng)

    def one(own: np.ndarray, epsilon: float, person: int) -> tuple[float, np.ndarray]:
        value, slopes, _ = loss(own[None], epsilon, seen[person : person + 1])
        return value, slopes[0]

    def profile(epsilon: float) -> float:
        total = 0.0
        for person in range(len(seen)):
            tries = [
                minimize(one, start, (epsilon, person), "L-BFGS-B", jac=True, bounds=bounds)
                for start in [last[person], *random_starts(starts, penalty, rng)]
            ]
            best = min(tries, key=lambda result: result.fun)
            last[person], total = best.x, total + best.fun
        return total

    return minimize_scalar(profile, bounds=(0, 0.5), method="bounded", options={"xatol": 1e-3}).fun


def all_at_once(trials: pd.DataFrame, penalty: bool, starts: int) -> float:
    """Everyone's parameters and the slip rate as one vector, so that NumPy works on all people together."""
    seen, rng = counts(trials), np.random.default_rng(0)
    bounds = [BOUNDS[0] if penalty else (0, 0), BOUNDS[1]] * len(seen) + [(0, 100)]

    def everyone(point: np.ndarray) -> tuple[float, np.ndarray]:
        value, slopes, by_epsilon = loss(point[:-1].reshape(-1, 2), point[-1] / 100, seen)
        return value, np.append(slopes, by_epsilon / 100)  # in per cent, to match the others' scale

    def descend(own: np.ndarray, percent: float) -> OptimizeResult:
        return minimize(everyone, np.append(own, percent), method="L-BFGS-B", jac=True, bounds=bounds)

    # One person on a plateau spoils a whole descent, so each starts from their best of many random points.
    def screened() -> np.ndarray:
        points = random_starts(64, penalty, rng)
        p = probability(points, 0.05)[0]
        return points[(seen[:, 0] @ np.log(p).T + seen[:, 1] @ np.log1p(-p).T).argmax(axis=1)]

    return min(descend(screened(), 5).fun for _ in range(starts))
