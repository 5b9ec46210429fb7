"""Which of a hierarchical model's parameters a table of trials cannot inform."""

import numpy as np

from ownsake.declaration import Setup
from ownsake.fitting.sampling import make_posterior, places_of

MOST_PEOPLE = 40


def unidentified(setup: Setup) -> list[str]:
    """The parameters that change no trial's likelihood, or only in a way that others can undo.

    Their estimates come from the priors. They show as flat directions of the trials' slopes at an ordinary point.
    """
    if not setup.priors:
        return []
    posterior = make_posterior(setup)
    draw = posterior.evaluate(np.full(posterior.size, 0.3))[2]
    point, steps = setup.held.copy(), np.zeros((len(setup.priors), len(setup.held)))
    for row, (name, (people, _)) in enumerate(places_of(setup).items()):
        slots, value = list(setup.slots[name]), draw[people][0]
        point[slots], steps[row, slots] = value, 1e-4 * value
    some = np.unique(np.linspace(0, setup.likelihood.people - 1, MOST_PEOPLE).astype(int))
    pointwise = setup.likelihood.pointwise
    slopes = np.hstack([pointwise(who, point + steps) - pointwise(who, point - steps) for who in some])
    lengths = np.linalg.norm(slopes, axis=1, keepdims=True)
    slopes /= np.where(lengths > 1e-11, lengths, np.inf)
    strengths, directions = np.linalg.eigh(slopes @ slopes.T)
    flat = np.linalg.norm(directions[:, strengths < 1e-10], axis=1) > 0.01
    return [name for name, is_flat in zip(setup.priors, flat, strict=True) if is_flat]
