import numpy as np

class Objective:
    people: int
    width: int
    def evaluate(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]: ...
    def best_of_each(self, groups: np.ndarray) -> np.ndarray: ...
