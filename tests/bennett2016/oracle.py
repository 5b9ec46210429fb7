"""Bennett's models in plain Python, by listing every sequence of cards. It shares no code with the package."""

from itertools import product
from math import ceil, exp, log, log2, prod


def entropy(p):
    return -sum(q * log2(q) for q in (p, 1 - p) if q > 1e-300)


def sequences(length, p_black):
    for cards in product((0, 1), repeat=length):
        yield cards, prod(p_black if card else 1 - p_black for card in cards)


def chance_of_win(seen, cards, p_black):
    rest = sequences(cards - len(seen), p_black)
    return min(1, sum(chance for later, chance in rest if 2 * sum(seen + later) > cards))


def chance_of_black(cards, p_win):
    low, high = 0, 1
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if chance_of_win((), cards, middle) < p_win else (low, middle)
    return middle


def p_informative(cost, delay, prize=20, p_win=0.5, resolution="cards", cards=5, **given):
    k, bonus, fade = (given.get(name, 0) for name in ("k", "k_bonus", "penalty_discount"))
    if resolution == "cards":
        seconds, states, p_black = delay / (cards + 1), cards + 1, chance_of_black(cards, p_win)
        informative = 0
        for path, chance in sequences(cards, p_black):
            if 2 * sum(path) > cards:
                doubts = [entropy(chance_of_win(path[:shown], cards, p_black)) for shown in range(cards + 1)]
                penalty = sum(k * doubt * exp(-fade * seconds * n) for n, doubt in enumerate(doubts))
                gained = sum(doubts[n] - doubts[n + 1] for n in range(cards))
                informative += chance * exp(bonus * gained - penalty)
    else:
        seconds, states, informative = 1, delay + 1, p_win * exp(bonus * entropy(p_win))
    waited = sum(min(1, states - n) * exp(-fade * seconds * n) for n in range(ceil(states)))
    gap = (prize - cost) * informative - prize * p_win * exp(-k * entropy(p_win) * waited)
    logit = given.get("bias", 0) + given.get("beta", 0) * gap * exp(-given.get("value_discount", 0) * delay)
    softmax = 1 / (1 + exp(-logit)) if logit > 0 else exp(logit) / (1 + exp(logit))
    return (1 - given.get("epsilon", 0)) * softmax + given.get("epsilon", 0) / 2


def log_likelihood(trials, **given):
    total = 0
    for (cost, delay), choices in trials.dropna(subset="informative").groupby(["cost", "delay"])[
        "informative"
    ]:
        p = p_informative(cost, delay, **given)
        total += sum(log(p if choice else 1 - p) for choice in choices)
    return total
