"""Zhu's learner in plain Python, a trial at a time. It shares no code with the package."""

from math import exp, log1p

ETA_OF = {"model-1": {"high", "low", "novel"}, "model-3": {"low"}}
FROZEN = {
    "model-a": {"high"},
    "model-b": {"high", "low"},
    "model-c": {"novel"},
    "model-d": {"high", "low", "novel"},
}


def log_likelihoods(trials, model, **given):
    """Of one person's answered trials, in order."""

    def start(kind):
        return given.get(f"eta_{kind}", given.get("eta", 0.5) if kind in ETA_OF.get(model, {"high"}) else 0.5)

    rates = [given.get(name, given.get("alpha", 0)) for name in ("alpha_chosen", "alpha_rejected")]
    rates[1] *= model != "reward-chosen"
    values, scores = {}, []
    for row in trials.dropna(subset="chosen").itertuples():
        pair = [(row.left, row.left_kind), (row.right, row.right_kind)][
            :: 1 if row.chosen == row.left else -1
        ]
        chosen, rejected = (values.setdefault(item, start(kind)) for item, kind in pair)
        scores.append(-log1p(exp(given.get("beta", 0) * (rejected - chosen))))
        outcome = row.reward if model.startswith("reward") else 1
        for (item, kind), rate, target in zip(pair, rates, [outcome, 1 - outcome], strict=True):
            if kind not in FROZEN.get(model, ()):
                values[item] += rate * (target - values[item])
    return scores


def prior(name):
    """The population's limits, and the upper limit of its SD."""
    return (
        {"kind": "uniform", "bounds": (0, 20), "sd": 10}
        if name == "beta"
        else {"kind": "uniform", "bounds": (0, 1), "sd": 1}
    )
