import numpy as np

class GroupLikelihood:
    people: int
    width: int
    def evaluate(self, points: np.ndarray) -> tuple[float, np.ndarray]: ...
    def pointwise(self, person: int, points: np.ndarray) -> np.ndarray:
        """The log likelihood [point, trial] of one person's trials."""
