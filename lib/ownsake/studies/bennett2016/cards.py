"""The informative cards as a tree of states: so many shown, so many of them black."""

import math
from functools import cache

import numpy as np


def entropy(p_win: float) -> float:
    """Uncertainty about the lottery in bits (Eq 4)."""
    return -sum(p * math.log2(p) for p in (p_win, 1 - p_win) if p > 0)


def chance_of_majority(shown: int, black: int, cards: int, p_black: float) -> float:
    hidden, needed = cards - shown, cards // 2 + 1 - black
    if needed <= 0:
        return 1.0
    ways = range(needed, hidden + 1)
    return sum(
        math.comb(hidden, n) * p_black**n * (1 - p_black) ** (hidden - n) for n in ways
    )


@cache
def chance_of_black(cards: int, p_win: float) -> float:
    """The share of black cards at which a black majority is as likely as a win."""
    if p_win == 0.5:
        return 0.5
    from scipy.special import betaincinv

    return float(betaincinv(cards // 2 + 1, cards // 2 + 1, p_win))


@cache
def entropy_table(cards: int, p_win: float) -> np.ndarray:
    """The entropy of each state [shown, black] in which a card is still to be turned."""
    table = np.zeros((cards, cards))
    for shown, black in np.transpose(np.tril_indices(cards)).tolist():
        table[shown, black] = entropy(
            chance_of_majority(shown, black, cards, chance_of_black(cards, p_win))
        )
    table.flags.writeable = False
    return table
