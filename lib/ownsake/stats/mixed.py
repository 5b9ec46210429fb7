"""Mixed models by lme4, and their marginal means and trends by emmeans, both through pymer4.

This uses pymer4's functions and not its model classes, which hide lme4's warnings, ignore `control=`, and
spend most of their time on summaries that we do not need.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ownsake.errors import InputError, NotComputableError, unknown
from ownsake.stats import r
from ownsake.stats.coding import NAME, Coding, columns_in
from ownsake.stats.statistic import Statistic

Family = Literal["binomial", "gaussian"]
FEWEST_PEOPLE = 3
OPTIMISERS = ("bobyqa", "Nelder_Mead", "nlminbwrap")  # each takes over if the one before fails lme4's checks
MOST_STEPS = 100_000
SAME = 0.001  # log likelihoods this close are one optimum
MOST_LEVELS = 20  # of a numeric predictor that is taken level by level
SAME_ESTIMATE = 0.01  # for predictors in units of their SD
COUNT = "(trials)"
ESTIMATES = ["estimate", "se", "df", "low", "high", "ratio", "p"]


class _Fit(NamedTuple):
    model: Any  # R's object
    coefficients: pd.Series
    log_likelihood: float
    converged: bool
    said: str  # by lme4
    only_gradient: bool  # whether no check failed but that of the gradient, which can be a false alarm
    agreed: bool = False  # whether it failed lme4's checks, but another optimiser reached the same likelihood

    def note(self, likelihood_only: bool = False) -> str:
        if likelihood_only and self.agreed:
            return f"{self.said}, but optimisers agree on the likelihood"
        return "NOT CONVERGED: " * (not self.converged) + self.said


@dataclass(frozen=True, eq=False)
class MixedModel:
    """A fitted model. Binomial estimates are log odds. Tables of estimates have the columns `ESTIMATES`."""

    formula: str
    family: Family
    rows: pd.DataFrame = field(repr=False)
    coding: Coding = field(repr=False)
    fit: _Fit = field(repr=False)

    @property
    def converged(self) -> bool:
        return self.fit.converged

    @property
    def note(self) -> str:
        return self.fit.note()

    @property
    def people(self) -> int:
        return self.rows["participant"].nunique()

    def test(self, term: str) -> Statistic:
        """The likelihood-ratio test of a fixed term, against the same model without it.

        It needs only the best likelihoods, so it stands where a cell of all ones makes an estimate infinite.
        """
        tested = frozenset(columns_in(term))
        if not tested or tested not in self.coding.fixed or re.search(r"[-+*/|]", NAME.sub("", term)):
            raise InputError(f"{term!r} is not a fixed term of {self.formula!r}.")
        if any(tested < other for other in self.coding.fixed):
            raise InputError(f"{term!r} is part of an interaction, so test it in a model without that.")
        refit = partial(_fit, rows=self.rows, coding=self.coding, family=self.family, reml=False)
        larger = self.fit if self.family == "binomial" else refit(self.formula)
        smaller = refit(f"{self.formula} - {term}")
        df = len(larger.coefficients) - len(smaller.coefficients)
        if df < 1:
            raise InputError(f"{term!r} cannot be dropped from {self.formula!r}.")
        gain = larger.log_likelihood - smaller.log_likelihood
        dropped = larger.coefficients.drop(smaller.coefficients.index, errors="ignore")
        chi2, direction = max(2 * gain, 0), dropped.iloc[0] if df == 1 else np.nan
        notes = [fit.note(likelihood_only=True) for fit in (larger, smaller)]
        notes += ["NOT CONVERGED: the smaller model fits better"] * (gain < -5 * SAME)
        note = "; ".join(dict.fromkeys(filter(None, notes)))
        return Statistic("chi2", chi2, df, p=chdtrc(df, chi2), direction=direction, n=self.people, note=note)

    def means(self, *factors: str, **at: Sequence[float] | np.ndarray) -> pd.DataFrame:
        """Marginal means at each level of some factors, and at any given values of numeric predictors."""
        for name in at:
            self._unit(name)
        given = {name: list(dict.fromkeys(values)) for name, values in at.items()}
        return self._marginal({name: self._levels(name) for name in factors if name not in at} | given)

    def trends(self, predictor: str, by: str | None = None) -> pd.DataFrame:
        """The slope on a numeric predictor, overall or at each level of a factor."""
        return self._marginal({by: self._levels(by)} if by else {}, predictor)

    def contrasts(self, factor: str, trend: str | None = None) -> pd.DataFrame:
        """Each pair of levels, as "a - b", with Tukey's correction: their means, or their slopes on `trend`."""
        return self._marginal({factor: self._levels(factor)}, trend, pairs=True)

    def wald(self, row: pd.Series, effect: str) -> Statistic:
        """A row of `means`, `trends` or `contrasts` as a test, whose estimate is named `effect`."""
        name, df = ("t", row["df"]) if np.isfinite(row["df"]) else ("z", np.nan)
        size = row["estimate"]
        found = Statistic(name, row["ratio"], df, np.nan, row["p"], {effect: size}, size, self.people)
        return found.within(row["low"], row["high"], "Wald").noting(self.note)

    def slope(self, row: pd.Series) -> Statistic:
        """A row of `trends` with the slope itself as its value, as some papers print it."""
        return replace(self.wald(row, ""), statistic="trend", value=row["estimate"], df1=np.nan, effects={})

    def crossing(self, predictor: str) -> Statistic:
        """Where the line on the model's one predictor crosses zero, which is even odds."""
        if self.coding.fixed != {frozenset(), frozenset([predictor])}:
            raise InputError(f"The fixed terms of {self.formula!r} must be an intercept and {predictor!r}.")
        with r.session("lme4") as session:
            covariance = np.array(session.function("as.matrix")(session.function("vcov")(self.fit.model)))
        (intercept, slope), unit = self.fit.coefficients, self._unit(predictor)
        point = -intercept / slope
        reach = 1.96 * unit * np.sqrt([1, point] @ covariance @ [1, point]) / abs(slope)
        value = self.coding.centres[predictor] + point * unit
        found = Statistic("crossing", value, direction=slope, n=self.people)
        return found.within(value - reach, value + reach, "delta-method").noting(self.note)

    @property
    def _predictors(self) -> list[str]:
        return sorted(frozenset().union(*self.coding.fixed))

    def _unit(self, name: str) -> float:
        if name not in (numeric := [other for other in self._predictors if other in self.coding.units]):
            raise unknown("numeric fixed predictor", name, numeric)
        return self.coding.units[name]

    def _levels(self, name: str) -> list[Any]:
        if name not in self._predictors:
            raise unknown("fixed predictor", name, self._predictors)
        levels = self.rows[name].astype("category").cat.categories.tolist()
        if name in self.coding.units and len(levels) > MOST_LEVELS:
            raise InputError(
                f"{name!r} is a number with over {MOST_LEVELS} values, too many to take as levels."
            )
        return levels

    def _typical(self, name: str) -> Any:
        """Where emmeans would hold a numeric predictor, had it the trials and not their shares."""
        values = self.rows[name]
        return (
            values.unique() if values.nunique() == 2 else [np.average(values, weights=self.rows.get(COUNT))]
        )

    def _marginal(self, by: Mapping[str, Any], trend: str | None = None, pairs: bool = False) -> pd.DataFrame:
        aliases, unit = self.coding.aliases, self._unit(trend) if trend else 1
        at = {
            aliases[name]: self.coding.numbers(name, by[name] if name in by else self._typical(name))
            for name in self._predictors
            if name in self.coding.units
        }
        options: dict[str, Any] = {
            "specs": [aliases[name] for name in by] or "1",
            "infer": True,
            "nesting": None,
        }
        options |= {"at": at} if at else {}
        options |= {"var": aliases[trend]} if trend else {}
        options |= {"contrasts": "pairwise", "adjust": "tukey"} if pairs else {}
        if self.family == "gaussian":  # past its limit of 3,000 rows, emmeans would quietly give z tests
            options |= {"lmer.df": "satterthwaite", "lmerTest.limit": np.inf}
        with r.session("emmeans"):
            found = (r.pymer4().emtrends if trend else r.pymer4().emmeans)(self.fit.model, **options)
        table = pd.DataFrame(found[:, -len(ESTIMATES) :].to_numpy(), _labels(by, pairs), ESTIMATES)
        table[["estimate", "se", "low", "high"]] /= unit
        return table


def _labels(by: Mapping[str, Any], pairs: bool) -> pd.Index:
    """Of emmeans's rows, in which the first factor changes fastest."""
    if pairs:
        (levels,) = by.values()
        names = [f"{level:.12g}" if isinstance(level, float) else level for level in levels]
        return pd.Index([f"{first} - {second}" for first, second in combinations(names, 2)], name="contrast")
    if not by:
        return pd.Index(["overall"])
    grid = pd.MultiIndex.from_product(list(by.values())[::-1], names=list(by)[::-1]).reorder_levels(list(by))
    return grid if len(by) > 1 else grid.get_level_values(0)


def mixed_model(formula: str, table: pd.DataFrame, family: Family = "binomial") -> MixedModel:
    """Fit a formula of lme4's, such as "free ~ level + (1 + level | participant)". Text columns are factors.

    Rows with a blank in a column of the formula are left out. A binomial response is 1 or 0, and rows that the
    formula cannot tell apart are fitted as one share, which gives the same answers many times faster.
    """
    if formula.count("~") != 1 or len(columns_in(formula.split("~")[0])) != 1:
        raise InputError(f"{formula!r} must be a response, then '~', then the terms.")
    response, *predictors = columns_in(formula)
    rows = model_rows(table, response, predictors, family)
    coding = Coding.of(formula, rows, rows.get(COUNT))
    return MixedModel(formula, family, rows, coding, _fit(formula, rows, coding, family))


def model_rows(table: pd.DataFrame, response: str, predictors: Sequence[str], family: Family) -> pd.DataFrame:
    """The complete rows of the columns that a model uses; if binomial, as shares with their `COUNT`."""
    if family not in get_args(Family):
        raise unknown("family", family, get_args(Family))
    predictors = list(dict.fromkeys(["participant", *predictors]))
    for name in [response, *predictors]:
        if name not in table:
            raise unknown("column", name, table.columns)
    rows = table[[response, *predictors]].dropna().infer_objects().astype({"participant": str})
    if len(rows) and not pd.api.types.is_numeric_dtype(rows[response]):
        raise InputError(f"The response {response!r} must be a number.")
    rows = rows.astype({response: float})
    for name in rows.columns[rows.isin([np.inf, -np.inf]).any()]:
        raise InputError(f"Column {name!r} holds an infinite value.")
    if rows["participant"].nunique() < FEWEST_PEOPLE:
        raise NotComputableError(f"needs at least {FEWEST_PEOPLE} people")
    for name in rows.columns[rows.nunique() < 2]:
        raise NotComputableError(f"needs more than one value of {name!r}")
    if family == "binomial":
        if not rows[response].isin([0, 1]).all():
            raise InputError(f"A binomial model needs {response!r} to be 1 or 0.")
        shares = {response: "mean", COUNT: "size"}
        rows = rows.groupby(predictors, observed=True)[response].agg(**shares).reset_index()
    for name in predictors:
        if pd.api.types.is_numeric_dtype(rows[name]):
            rows[name] = rows[name].astype(float)
        else:
            rows[name] = rows[name].astype("category").cat.remove_unused_categories()
    return rows.reset_index(drop=True)


def _fit(formula: str, rows: pd.DataFrame, coding: Coding, family: Family, reml: bool = True) -> _Fit:
    tries: list[_Fit] = []
    for optimiser in OPTIMISERS:
        try:
            tries.append(_fit_once(formula, rows, coding, family, reml, optimiser))
        except NotComputableError:
            if optimiser == OPTIMISERS[-1] and not tries:
                raise
            continue
        best = max(tries, key=lambda model: model.log_likelihood)
        # An optimiser can also pass the checks at a worse point.
        if tries[-1].converged and tries[-1].log_likelihood > best.log_likelihood - SAME:
            return tries[-1]
    others = [fit for fit in tries if fit is not best and fit.log_likelihood > best.log_likelihood - SAME]
    alike = [np.allclose(fit.coefficients, best.coefficients, rtol=0, atol=SAME_ESTIMATE) for fit in others]
    if best.only_gradient and any(alike):  # the test that lme4's ?convergence gives for a false alarm
        return best._replace(converged=True, said=f"{best.said}, but optimisers agree on the estimates")
    return best._replace(agreed=bool(others))


def _fit_once(
    formula: str, rows: pd.DataFrame, coding: Coding, family: Family, reml: bool, optimiser: str
) -> _Fit:
    with r.session("lme4") as session:
        pymer4, call = r.pymer4(), session.function
        settings = {"optimizer": optimiser, "calc.derivs": True, "check.rankX": "stop.deficient"}
        # By default lme4 skips its checks, in silence, past 10,000 rows or 10 to 20 parameters.
        settings |= {"check.conv.nobsmax": np.inf, "check.conv.nparmax": np.inf}
        if optimiser != "nlminbwrap":
            settings["optCtrl"] = call("list")(maxfun=MOST_STEPS)
        model, data = session.objects.Formula(coding.text(formula)), session.frame(coding.table(rows))
        if family == "binomial":
            # At the default tolerance, standard errors can be 2% out, and differ between rows and shares.
            control = call("lme4::glmerControl")(**settings, tolPwrss=1e-10)
            weights = session.numbers(rows[COUNT])
            fitted = pymer4.glmer(model, data=data, family=family, weights=weights, control=control)
        else:
            fitted = pymer4.lmer(model, data=data, REML=reml, control=call("lme4::lmerControl")(**settings))
        fixed, record = call("lme4::fixef")(fitted), fitted.slots["optinfo"]
        checks = record.rx2("conv")
        said = call("unlist")(call("c")(checks.rx2("lme4").rx2("messages"), record.rx2("warnings")))
        messages = [
            " ".join(text.split("\n")[0].split(": see")[0].split()) for text in call("as.character")(said)
        ]
        failed = [text for text in messages if "boundary (singular)" not in text]
        failed += ["stopped early"] * bool(checks.rx2("opt")[0])
        note = f"lme4 says: {', '.join(messages)}" * bool(messages)
        coefficients = pd.Series(list(fixed), list(fixed.names))
        return _Fit(
            fitted,
            coefficients,
            call("logLik")(fitted)[0],
            not failed,
            note,
            all("max|grad|" in text for text in failed),
        )
