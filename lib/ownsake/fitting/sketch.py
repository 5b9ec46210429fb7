"""A normal sketch of each person's likelihood, from which kernel.pyx builds the sampler's coordinates.

The sketch is of *effects*, in which a likelihood is closer to normal than in the parameters. An effect is a value's
distance from its prior's `origin`, times a gain of p / (p + trade) if it has a partner p. A scale that comes first
is the noise: its effect is its square, and every sketch is multiplied by a weight that falls as it grows.

A sketch's terms describe each level given the earlier ones, with the later ones integrated out. For level l, term l is
the precision. The pull, or precision times mean, is the last term less each earlier effect times its own term.

A partner that is `only_a_gain` gets no terms: the trials leave its scale free, and they would pin it down. In a
tempered run they say little of any partner's scale. Either can then shrink until the values that it multiplies reach
their limit, where the posterior falls steeply. The partner's *floor* is about where that is. The coordinate of its
population's mean, or of its radius in polar.pxd, is stretched there, and goes on below.
"""

from typing import NamedTuple

import numpy as np

from ownsake.declaration import Setup

FURTHEST = 4  # SDs that a sketch's mean may lie from the draws; further out, their curvature says little
SLACK, PARTNERED_SLACK = 0.25, 2  # a tie's variance, over that of everyone's effects; tuned for speed
REACH = 1.4  # SDs from people's mean to their limit, when they are at the wall; tuned for speed
TINY = 1e-30


class Sketch(NamedTuple):
    terms: np.ndarray  # [level, term, person]
    floors: np.ndarray  # [level], above the lower limit


def flat_sketch(setup: Setup) -> Sketch:
    levels = len(setup.priors)
    return Sketch(np.zeros((levels, levels + 1, setup.likelihood.people)), np.zeros(levels))


def partners_of(setup: Setup) -> list[int]:
    """Each level's partner, or -1 if it has none or that is fixed."""
    places = {name: place for place, name in enumerate(setup.priors)}
    return [places.get(prior.partner or "", -1) for prior in setup.priors.values()]


def sketch_near(setup: Setup, values: np.ndarray, temper: float) -> Sketch:
    """From the likelihood's average slope and curvature over a few draws [level, draw, person]."""
    effects, weights = _effects(setup, values), _weights(setup, values)
    slopes, steps = _slopes(setup, effects), 1e-5 * np.abs(effects) + 1e-12
    nudges = np.eye(len(steps))[:, :, np.newaxis, np.newaxis] * steps
    bends = np.stack([(slopes - _slopes(setup, effects + by)) / by.sum(axis=0) for by in nudges], axis=1)
    centres, slope, curvature = (
        (each * weights).sum(axis=-2) / weights.sum(axis=0)
        for each in (effects, temper * slopes, temper * bends)
    )
    sketch, weight = flat_sketch(setup).terms, weights.mean(axis=0)
    noisy = next(iter(setup.priors.values())).kind == "scale"
    for level, partner in reversed(list(enumerate(partners_of(setup)))[noisy:]):
        centre, terms = centres[: level + 1], curvature[-1]
        terms *= terms[-1] > 0
        limit = FURTHEST * np.sqrt(terms[-1] / weight)
        slope[-1] = slope[-1].clip(-limit, limit)
        sketch[level, : level + 1], sketch[level, -1] = terms, slope[-1] + (terms * centre).sum(axis=0)
        # A likelihood far from normal can curve sharply at each draw, and yet let the draws lie far apart.
        strays = np.einsum("lp,ldp->dp", terms, effects[: level + 1] - centre[:, np.newaxis])
        sketch[level] /= np.maximum((weights * strays**2).mean(axis=0) / (terms[-1] + TINY), 1)
        # For the earlier levels, this one is integrated out over its population.
        tie, gap = _tie(effects[: level + 1], partner, _gain(setup, level, values))
        if partner >= 0 and temper != 1:
            tie[partner] = 0  # it would pin the partner's scale down
        slope -= tie * gap / weight
        curvature += tie * tie[:, np.newaxis] / weight
        follows = curvature[-1, :-1] / curvature[-1, -1]
        slope = slope[:-1] - follows * slope[-1]
        curvature = curvature[:-1, :-1] - follows[:, np.newaxis] * curvature[-1, :-1]
    for level, prior in enumerate(setup.priors.values()):
        if prior.only_a_gain and level in partners_of(setup):
            sketch[level] = 0
    return Sketch(sketch, _floors(setup, values, temper))


def _floors(setup: Setup, values: np.ndarray, temper: float) -> np.ndarray:
    """About how small each partner can be, with a population within the limits giving effects like these."""
    priors, floors = list(setup.priors.values()), np.zeros(len(values))
    for level, (prior, partner) in enumerate(zip(priors, partners_of(setup), strict=True)):
        if partner >= 0 and (temper != 1 or priors[partner].only_a_gain):
            sides, own = np.array([[-1], [1]]), values[level]
            rooms = sides * (np.array(prior.bounds)[:, np.newaxis] - prior.origin)
            needs = sides * (own.mean(axis=1) - prior.origin) + REACH * own.std(axis=1)
            share = np.divide(needs, rooms, out=np.zeros_like(needs), where=rooms > 0).max(axis=0).clip(0, 1)
            gain = np.median(share * _gain(setup, level, values).mean(axis=1))
            most = 0.99 * min(priors[partner].sd, np.ptp(priors[partner].bounds))
            floors[partner] = np.clip(prior.trade * gain / (1 - gain), floors[partner], most)
    return floors


def _tie(effects: np.ndarray, partner: int, gains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The slopes and the size of the last effect's gap from what its population leads one to expect, in SDs.

    Someone whose effect is unusually large probably has a large gain, and so this says something of a partner.
    """
    last, centre, gain = effects[-1], effects.mean(axis=1), gains.mean(axis=0)
    expected, tie, variance = last.mean() * gain / gain.mean(), np.zeros_like(centre), SLACK * last.var()
    tie[-1] = 1
    if partner >= 0:
        tie[partner] = -expected * (1 - gain) / centre[partner]
        variance = PARTNERED_SLACK * last.var() + last.mean() ** 2 / len(gain)
    return tie / np.sqrt(variance + TINY), (centre[-1] - expected) / np.sqrt(variance + TINY)


def _gain(setup: Setup, level: int, values: np.ndarray) -> np.ndarray:
    partner, trade = partners_of(setup)[level], list(setup.priors.values())[level].trade
    return np.ones_like(values[0]) if partner < 0 else values[partner] / (values[partner] + trade) + TINY


def _weights(setup: Setup, values: np.ndarray) -> np.ndarray:
    """Bounded responses say even less than normal ones once their noise is large."""
    first = next(iter(setup.priors.values()))
    if first.kind != "scale":
        return np.ones_like(values[0])
    return 1 / (values[0] ** 2 * (1 + 2 * (values[0] / first.sd) ** 2))


def _effects(setup: Setup, values: np.ndarray) -> np.ndarray:
    return np.array(
        [
            values[level] ** 2
            if prior.kind == "scale"
            else (values[level] - prior.origin) * _gain(setup, level, values)
            for level, prior in enumerate(setup.priors.values())
        ]
    )


def _slopes(setup: Setup, effects: np.ndarray) -> np.ndarray:
    """Of the log likelihood in each effect but a scale's, over the weight."""
    values, slots = np.empty_like(effects), [list(setup.slots[name]) for name in setup.priors]
    points = np.tile(setup.held, (*effects.shape[1:], 1))
    for level, prior in enumerate(setup.priors.values()):
        values[level] = (
            np.sqrt(effects[level])
            if prior.kind == "scale"
            else prior.origin + effects[level] / _gain(setup, level, values)
        )
        points[..., slots[level]] = values[level, ..., np.newaxis]
    by_input = np.array([setup.likelihood.evaluate(point)[1] for point in points])
    slopes = np.array([by_input[..., own].sum(axis=-1) for own in slots])
    for level, partner in reversed(list(enumerate(partners_of(setup)))):
        slopes[level] /= (gain := _gain(setup, level, values))
        if partner >= 0:
            slopes[partner] -= slopes[level] * effects[level] * (1 - gain) / values[partner]
    return slopes / _weights(setup, values)
