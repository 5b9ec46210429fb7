import numpy as np

from ownsake.fitting.objective import Objective

def minimise(
    objective: Objective,
    starts: np.ndarray,
    free: np.ndarray,
    bounds: np.ndarray,
    knees: np.ndarray,
    people: range | None = None,
    flat: float = 1e-6,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]: ...
