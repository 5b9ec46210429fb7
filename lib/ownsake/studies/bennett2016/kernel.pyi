import numpy as np

from ownsake.fitting.objective import Objective

class Likelihood(Objective):
    def __init__(
        self,
        cells: np.ndarray,
        offsets: np.ndarray,
        entropy: np.ndarray,
        p_black: float,
        p_win: float,
        prior_entropy: float,
        prize: float,
    ) -> None: ...
