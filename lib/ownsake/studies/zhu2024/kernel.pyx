"""The learner of Zhu et al. (2024): its likelihood, and the same learner making choices.

Given the choices, an item's value depends only on what happened at its own showings. So the likelihood lays
a person's items out in groups of LANES, with a row for each successive showing, and learns all of a group at
once. A showing is one place in that layout, and a trial is a pair of places. The gradient runs the rows
backward, so its cost is linear however often an item is shown.
"""

import numpy as np

from libc.math cimport NAN, exp, fabs, log
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free, malloc

from ownsake.fitting.group cimport GroupLikelihood
from ownsake.fitting.lanes cimport LANES, lane_exp, lane_log

WIDTH = LANES

cdef enum:  # in the order of models.INPUTS
    ALPHA_CHOSEN, ALPHA_REJECTED, BETA, START_HIGH, START_LOW, START_NOVEL, INPUTS

ctypedef struct Row:  # one showing of each item in a group; all zero where an item has run out
    double chosen[LANES]  # 1 if it was chosen and is updated
    double rejected[LANES]
    double target[LANES]
    double side[LANES]  # +1 if chosen, -1 if rejected

ctypedef struct Pair:
    int32_t chosen
    int32_t rejected


cdef inline double learn(double value, double rate, double target) noexcept nogil:
    """Eq 1: a value moves toward 1 if its item was chosen, toward 0 if not; or else toward a reward."""
    return value + rate * (target - value)


cdef class Likelihood(GroupLikelihood):
    """Built by models.likelihood, which describes the arrays. Places and trials count from a person's first."""

    cdef const double[:, :, ::1] rows
    cdef const int32_t[:, ::1] trial_at
    cdef const int32_t[:, ::1] kinds
    cdef const int32_t[:, ::1] pairs
    cdef const int64_t[::1] first_row
    cdef const int64_t[::1] first_group
    cdef const int64_t[::1] first_trial
    cdef Py_ssize_t most_places, most_trials

    def __init__(self, rows, trial_at, kinds, pairs, first_row, first_group, first_trial):
        super().__init__(len(first_trial) - 1, INPUTS)
        places, trials = np.diff(first_row[first_group]) * LANES, np.diff(first_trial)
        if (rows.shape != (first_row[len(kinds)], 4, LANES) or trial_at.shape != (len(rows), LANES)
                or kinds.shape != (first_group[self.people], LANES) or pairs.shape != (trials.sum(), 2)
                or min(pairs.min(), trial_at.min(), kinds.min(), trials.min() - 1, np.diff(first_row).min()) < 0
                or (pairs.max(axis=1) >= places.repeat(trials)).any() or kinds.max() > 2
                or (trial_at.ravel() >= trials.repeat(places)).any()):
            raise ValueError("The layout of showings does not hold together.")
        self.rows, self.trial_at, self.kinds, self.pairs = rows, trial_at, kinds, pairs
        self.first_row, self.first_group, self.first_trial = first_row, first_group, first_trial
        self.most_places, self.most_trials = places.max(), trials.max() + LANES

    cdef inline Py_ssize_t forward(self, Py_ssize_t person, const double* theta, double* values,
                                   double* gaps) noexcept nogil:
        """Fill in the value before each showing, and each trial's chosen less rejected. Returns the trials."""
        cdef double value[LANES]
        cdef double alpha_chosen = theta[<int>ALPHA_CHOSEN], alpha_rejected = theta[<int>ALPHA_REJECTED]
        cdef Py_ssize_t trials = self.first_trial[person + 1] - self.first_trial[person], group, r, t, i
        cdef const Pair* pairs = <const Pair*>&self.pairs[self.first_trial[person], 0]
        cdef const Row* rows = <const Row*>&self.rows[0, 0, 0]
        cdef Row row
        cdef double* out = values
        for group in range(self.first_group[person], self.first_group[person + 1]):
            for i in range(LANES):
                value[i] = theta[<int>START_HIGH + self.kinds[group, i]]
            for r in range(self.first_row[group], self.first_row[group + 1]):
                row = rows[r]
                for i in range(LANES):
                    out[i] = value[i]
                    value[i] = learn(value[i], alpha_chosen * row.chosen[i] + alpha_rejected * row.rejected[i],
                                     row.target[i])
                out += LANES
        for t in range(trials):
            gaps[t] = values[pairs[t].chosen] - values[pairs[t].rejected]
        return trials

    cdef inline void backward(self, Py_ssize_t person, const double* theta, const double* values,
                              const double* slopes, double* gradient) noexcept nogil:
        """From the slope in each trial's gap to the gradient in the rates and starting values."""
        cdef double later[LANES]  # the slope in the value after a showing
        cdef double here[LANES]
        cdef double by_chosen[LANES]
        cdef double by_rejected[LANES]
        cdef double alpha_chosen = theta[<int>ALPHA_CHOSEN], alpha_rejected = theta[<int>ALPHA_REJECTED], by_rate
        cdef Py_ssize_t group, r, i
        cdef const Row* rows = <const Row*>&self.rows[0, 0, 0]
        cdef const int32_t* trial_at = &self.trial_at[0, 0]
        cdef Py_ssize_t top = self.first_row[self.first_group[person]]
        cdef Row row
        for i in range(LANES):
            by_chosen[i] = by_rejected[i] = 0
        for group in range(self.first_group[person], self.first_group[person + 1]):
            for i in range(LANES):
                later[i] = 0
            for r in range(self.first_row[group + 1] - 1, self.first_row[group] - 1, -1):
                row = rows[r]
                for i in range(LANES):
                    here[i] = slopes[trial_at[r * LANES + i]]
                for i in range(LANES):
                    by_rate = later[i] * (row.target[i] - values[(r - top) * LANES + i])
                    by_chosen[i] += by_rate * row.chosen[i]
                    by_rejected[i] += by_rate * row.rejected[i]
                    later[i] = (later[i] * (1 - alpha_chosen * row.chosen[i] - alpha_rejected * row.rejected[i])
                                + row.side[i] * here[i])
            for i in range(LANES):
                gradient[<int>START_HIGH + self.kinds[group, i]] += later[i]
        for i in range(LANES):
            gradient[<int>ALPHA_CHOSEN] += by_chosen[i]
            gradient[<int>ALPHA_REJECTED] += by_rejected[i]

    cdef double total(self, const double* inputs, double* gradient) noexcept nogil:
        cdef double* values = <double*>malloc((self.most_places + self.most_trials) * sizeof(double))
        if not values:
            return NAN
        cdef double* gaps = values + self.most_places
        cdef double theta[<int>INPUTS]
        cdef double slope[<int>INPUTS]
        cdef double linear[LANES]  # the sum of min(logit, 0), and then of everything
        cdef double product[LANES]  # of 1 + exp(-|logit|), so that one log serves many trials
        cdef double by_beta[LANES]
        cdef double beta, gap, odds, miss, fit = 0
        cdef Py_ssize_t person, trials, batch, pending = 0, i
        for i in range(LANES):
            linear[i], product[i] = 0, 1
        for person in range(self.people):
            for i in range(<int>INPUTS):
                theta[i], slope[i] = inputs[i * self.stride + person], 0
            beta, trials = theta[<int>BETA], self.forward(person, theta, values, gaps)
            for i in range(LANES):
                gaps[trials + i] = by_beta[i] = 0
            for batch in range((trials + LANES - 1) // LANES):
                for i in range(LANES):
                    gap = gaps[batch * LANES + i]
                    odds = lane_exp(-fabs(beta * gap))
                    miss = (odds if gap > 0 else 1.0) / (1 + odds)  # Eq 2, for the item not chosen
                    linear[i] += min(beta * gap, 0.0)
                    product[i] *= 1 + odds
                    by_beta[i] += miss * gap
                    gaps[batch * LANES + i] = miss * beta
                pending += 1
                if pending == 512:  # before the product can overflow
                    pending = 0
                    for i in range(LANES):
                        linear[i], product[i] = linear[i] - lane_log(product[i]), 1
            fit += ((LANES - trials % LANES) % LANES) * log(2.0)  # the spare lanes were scored as coin flips
            self.backward(person, theta, values, gaps, slope)
            for i in range(LANES):
                slope[<int>BETA] += by_beta[i]
            for i in range(<int>INPUTS):
                gradient[i * self.stride + person] = slope[i]
        for i in range(LANES):
            fit += linear[i] - lane_log(product[i])
        free(values)
        return fit

    def pointwise(self, Py_ssize_t person, points):
        cdef const double[:, ::1] theta = self.checked(points, person)
        cdef Py_ssize_t trials = self.first_trial[person + 1] - self.first_trial[person], point, t
        cdef double[:, ::1] out = np.empty((theta.shape[0], trials))
        cdef double[::1] values = np.empty(self.most_places)
        cdef double beta
        cdef double* row
        with nogil:
            for point in range(theta.shape[0]):
                row, beta = &out[point, 0], theta[point, <int>BETA]
                self.forward(person, &theta[point, 0], &values[0], row)
                for t in range(trials):
                    row[t] = min(beta * row[t], 0.0) - lane_log(1 + lane_exp(-fabs(beta * row[t])))
        return np.asarray(out)


def walk(double[::1] values, const int64_t[:, ::1] shown, const double[:, ::1] rates, const double[::1] betas,
         const double[:, :, ::1] targets, const double[::1] luck):
    """Go through trials in order, updating `values` in place.

    `shown` [trial, side] indexes items, which belong to one person each. `rates` is [item, (chosen,
    rejected)], and `targets` is [trial, side chosen, side]. The left is chosen when `luck` is below its
    probability, so -1 and 2 replay a known choice, and NaN is a missed trial. Returns the probability of the
    left, and both values [trial, side] after each trial.
    """
    cdef Py_ssize_t trials = shown.shape[0], t, side, picked, item
    if ((shown.shape[1], rates.shape[0], rates.shape[1]) != (2, values.shape[0], 2)
            or (targets.shape[0], targets.shape[1], targets.shape[2]) != (trials, 2, 2)
            or luck.shape[0] != trials or betas.shape[0] != trials
            or (trials and not 0 <= np.min(shown) <= np.max(shown) < values.shape[0])):
        raise ValueError("The trials do not match the items.")
    cdef double[::1] p_left = np.empty(trials)
    cdef double[:, ::1] after = np.empty((trials, 2))
    for t in range(trials):
        p_left[t] = 1 / (1 + exp(betas[t] * (values[shown[t, 1]] - values[shown[t, 0]])))
        picked = luck[t] >= p_left[t]
        for side in range(2):
            item = shown[t, side]
            if luck[t] == luck[t]:
                values[item] = learn(values[item], rates[item, <Py_ssize_t>(side != picked)], targets[t, picked, side])
            after[t, side] = values[item]
    return np.asarray(p_left), np.asarray(after)
