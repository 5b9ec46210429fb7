"""The usual conclusions that a paper draws from a test."""

from ownsake.declaration import Conclusion


def significant(direction: int = 0, words: str = "", alpha: float = 0.05) -> Conclusion:
    """p is below alpha, and the effect has the sign of `direction` if one is given; `words` say that sign."""
    rule = " and ".join(filter(None, [words, f"p < {alpha:g}".replace("0.", ".")]))
    return Conclusion(
        rule, lambda found: found.p < alpha and (not direction or direction * found.direction > 0)
    )


NOT_SIGNIFICANT = Conclusion("no effect is found (p ≥ .05)", lambda found: found.p >= 0.05)
