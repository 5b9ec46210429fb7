"""Jiwa's bids in plain Python and scipy, a trial at a time. It shares no code with the package."""

from math import inf, log2

from scipy.stats import norm, truncnorm


def entropy(p):
    return -sum(q * log2(q) for q in (p, 1 - p) if q > 0)


def mean_bid(p_win, agency, model, levels=(0.2, 0.4, 0.6, 0.8), **given):
    def weight(name, extra):
        return given[name] + given.get(extra, 0) * agency

    shift = given.get("beta_prob", 0) * agency
    centre = 0 if model.endswith("uncentred") else sum(entropy(p + shift) for p in levels) / len(levels)
    doubt = entropy(p_win + shift) - centre
    return (
        weight("phi", "beta_ac")
        + weight("beta_w", "beta_aw") * (p_win + shift)
        + weight("beta_u", "beta_au") * doubt
    )


def log_likelihoods(trials, model, censored=False, **given):
    scores, sigma = [], given["sigma"]
    for row in trials.dropna(subset="bid").itertuples():
        mean = mean_bid(row.p_win, row.agency, model, **given)
        if not censored:
            scores.append(truncnorm.logpdf(row.bid, -mean / sigma, (5 - mean) / sigma, mean, sigma))
        else:
            scores.append({0: norm.logcdf, 5: norm.logsf}.get(row.bid, norm.logpdf)(row.bid, mean, sigma))
    return scores


def prior(name):
    if name == "sigma":
        return {"kind": "scale", "sd": 2}
    if name == "beta_prob":
        return {"kind": "normal", "bounds": (-0.2, 0.2), "mean": (0.02, 0.05), "sd": 0.05}
    scale = 1 if name.startswith("beta_a") else 2
    return {"kind": "normal", "bounds": (-inf, inf), "mean": (0, scale), "sd": scale}
