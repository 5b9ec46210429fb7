"""The learner of Zhu et al. (2024): its likelihood, and the same learner making choices.

Given the choices, an item's value depends only on what happened at its own showings. So the likelihood lays
a person's items out in groups of ITEMS, with a row for each successive showing, and learns all of a group at
once. A showing is one place in that layout, and a trial is a pair of places. The gradient runs the rows
backward, so its cost is linear however often an item is shown.
"""

import numpy as np

from libc.math cimport NAN, exp, fabs, log
from libc.stdint cimport int32_t, int64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from ownsake.fitting.group cimport GroupLikelihood
from ownsake.fitting.lanes cimport LANES, lane_exp, lane_log

cdef enum:
    ITEMS = 2 * LANES  # two vectors, so that one can work while the other waits for its last row

WIDTH = ITEMS

cdef enum:  # in the order of models.INPUTS
    ALPHA_CHOSEN, ALPHA_REJECTED, BETA, START_HIGH, START_LOW, START_NOVEL, INPUTS

ctypedef struct Row:  # one showing of each item in a group
    double side[ITEMS]  # +1 if it was chosen and -1 if rejected; 0 if it is not updated, or has run out
    double target[ITEMS]

ctypedef struct Pair:
    int32_t chosen
    int32_t rejected


cdef inline double learn(double value, double rate, double target) noexcept nogil:
    """Eq 1: a value moves toward 1 if its item was chosen, toward 0 if not; or else toward a reward."""
    return value + rate * (target - value)


cdef inline double rate_of(double side, double alpha_chosen, double alpha_rejected) noexcept nogil:
    return (alpha_chosen + alpha_rejected) / 2 * fabs(side) + (alpha_chosen - alpha_rejected) / 2 * side


cdef inline double miss_of(double gap, double odds) noexcept nogil:
    """Eq 2, for the item not chosen, given exp(-|beta * gap|)."""
    return (odds if gap > 0 else 1.0) / (1 + odds)


cdef class Likelihood(GroupLikelihood):
    """Built by models._lay_out, which describes the arrays. Places and trials count from a person's first."""

    cdef const double[:, :, ::1] rows
    cdef const int32_t[:, ::1] kinds
    cdef const int32_t[:, ::1] pairs
    cdef const int64_t[::1] first_row
    cdef const int64_t[::1] first_group
    cdef const int64_t[::1] first_trial
    cdef Py_ssize_t most_places, most_trials

    def __init__(self, rows, kinds, pairs, first_row, first_group, first_trial):
        super().__init__(len(first_trial) - 1, INPUTS)
        places, trials = np.diff(first_row[first_group]) * ITEMS, np.diff(first_trial)
        if (rows.shape != (first_row[len(kinds)], 2, ITEMS)
                or kinds.shape != (first_group[self.people], ITEMS) or pairs.shape != (trials.sum(), 2)
                or min(pairs.min(), kinds.min(), trials.min() - 1, np.diff(first_row).min()) < 0
                or (pairs.max(axis=1) >= places.repeat(trials)).any() or kinds.max() > 2):
            raise ValueError("The layout of showings does not hold together.")
        self.rows, self.kinds, self.pairs = rows, kinds, pairs
        self.first_row, self.first_group, self.first_trial = first_row, first_group, first_trial
        self.most_places, self.most_trials = places.max(), trials.max() + LANES

    cdef inline Py_ssize_t forward(self, Py_ssize_t person, const double* theta, double* values,
                                   double* gaps) noexcept nogil:
        """Fill in the value before each showing, and each trial's chosen less rejected. Returns the trials."""
        cdef double value[ITEMS]
        cdef double alpha_chosen = theta[<int>ALPHA_CHOSEN], alpha_rejected = theta[<int>ALPHA_REJECTED]
        cdef double high = theta[<int>START_HIGH], low = theta[<int>START_LOW], novel = theta[<int>START_NOVEL]
        cdef Py_ssize_t trials = self.first_trial[person + 1] - self.first_trial[person], group, r, t, i
        cdef const Pair* pairs = <const Pair*>&self.pairs[self.first_trial[person], 0]
        cdef const Row* rows = <const Row*>&self.rows[0, 0, 0]
        cdef const int32_t* kinds
        cdef double* out = values
        cdef Row row
        for group in range(self.first_group[person], self.first_group[person + 1]):
            kinds = &self.kinds[group, 0]
            for i in range(ITEMS):
                value[i] = high * (kinds[i] == 0) + low * (kinds[i] == 1) + novel * (kinds[i] == 2)
            for r in range(self.first_row[group], self.first_row[group + 1]):
                row = rows[r]
                for i in range(ITEMS):
                    out[i] = value[i]
                    value[i] = learn(value[i], rate_of(row.side[i], alpha_chosen, alpha_rejected), row.target[i])
                out += ITEMS
        for t in range(trials):
            gaps[t] = values[pairs[t].chosen] - values[pairs[t].rejected]
        return trials

    cdef inline void backward(self, Py_ssize_t person, const double* theta, const double* values,
                              const double* slopes, double* by_place, double* gradient) noexcept nogil:
        """From the slope in each trial's gap to the gradient in the rates and starting values."""
        cdef double later[ITEMS]  # the slope in the value after a showing
        cdef double sums[<int>INPUTS][ITEMS]
        cdef double alpha_chosen = theta[<int>ALPHA_CHOSEN], alpha_rejected = theta[<int>ALPHA_REJECTED], by_rate
        cdef Py_ssize_t trials = self.first_trial[person + 1] - self.first_trial[person], group, r, t, at, i
        cdef Py_ssize_t top = self.first_row[self.first_group[person]]
        cdef const Pair* pairs = <const Pair*>&self.pairs[self.first_trial[person], 0]
        cdef const Row* rows = <const Row*>&self.rows[0, 0, 0]
        cdef const int32_t* kinds
        memset(by_place, 0, (self.first_row[self.first_group[person + 1]] - top) * ITEMS * sizeof(double))
        for t in range(trials):
            by_rate = slopes[t]
            by_place[pairs[t].chosen], by_place[pairs[t].rejected] = by_rate, -by_rate
        for t in range(<int>INPUTS):
            for i in range(ITEMS):
                sums[t][i] = 0
        for group in range(self.first_group[person], self.first_group[person + 1]):
            for i in range(ITEMS):
                later[i] = 0
            for r in range(self.first_row[group + 1] - 1, self.first_row[group] - 1, -1):
                at = (r - top) * ITEMS
                for i in range(ITEMS):
                    by_rate = later[i] * (rows[r].target[i] - values[at + i])
                    sums[<int>ALPHA_CHOSEN][i] += by_rate * (fabs(rows[r].side[i]) + rows[r].side[i]) / 2
                    sums[<int>ALPHA_REJECTED][i] += by_rate * (fabs(rows[r].side[i]) - rows[r].side[i]) / 2
                    later[i] = later[i] * (1 - rate_of(rows[r].side[i], alpha_chosen, alpha_rejected)) + by_place[at + i]
            kinds = &self.kinds[group, 0]
            for t in range(3):
                for i in range(ITEMS):
                    sums[<int>START_HIGH + t][i] += later[i] * (kinds[i] == <int32_t>t)
        for t in range(<int>INPUTS):
            for i in range(LANES):
                sums[t][i] += sums[t][i + LANES]
            gradient[t] = 0
            for i in range(LANES):
                gradient[t] += sums[t][i]

    cdef double total(self, const double* inputs, double* gradient) noexcept nogil:
        cdef double* values = <double*>malloc((2 * self.most_places + self.most_trials) * sizeof(double))
        if not values:
            return NAN
        cdef double* by_place = values + self.most_places
        cdef double* gaps = by_place + self.most_places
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
                theta[i] = inputs[i * self.stride + person]
            beta, trials = theta[<int>BETA], self.forward(person, theta, values, gaps)
            for i in range(LANES):
                gaps[trials + i] = by_beta[i] = 0
            for batch in range((trials + LANES - 1) // LANES):
                for i in range(LANES):
                    gap = gaps[batch * LANES + i]
                    odds = lane_exp(-fabs(beta * gap))
                    miss = miss_of(gap, odds)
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
            self.backward(person, theta, values, gaps, by_place, slope)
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


cdef class Unlearned(Likelihood):
    """Where no item is updated, the total needs only `wins` [kind chosen, kind rejected, person]."""

    cdef const double[:, :, ::1] wins

    def __init__(self, wins, *layout):
        super().__init__(*layout)
        if wins.shape != (3, 3, self.people):
            raise ValueError("Expected each person's wins of each kind over each.")
        self.wins = np.pad(wins, [(0, 0), (0, 0), (0, self.stride - self.people)]).copy()

    cdef double total(self, const double* inputs, double* gradient) noexcept nogil:
        cdef Py_ssize_t stride = self.stride, block, chosen, rejected, at, i
        cdef double slopes[<int>INPUTS][LANES]
        cdef double by_gap[LANES]
        cdef double fits[LANES]
        cdef const double* theta
        cdef const double* wins
        cdef double beta, gap, odds, misses, fit = 0
        memset(fits, 0, sizeof(fits))
        for block in range(stride // LANES):
            theta = inputs + block * LANES
            memset(slopes, 0, sizeof(slopes))
            for chosen in range(<int>START_HIGH, <int>INPUTS):
                for rejected in range(<int>START_HIGH, <int>INPUTS):
                    wins = &self.wins[chosen - <int>START_HIGH, rejected - <int>START_HIGH, block * LANES]
                    for i in range(LANES):
                        beta = theta[<int>BETA * stride + i]
                        gap = theta[chosen * stride + i] - theta[rejected * stride + i]
                        odds = lane_exp(-fabs(beta * gap))
                        misses = wins[i] * miss_of(gap, odds)
                        fits[i] += wins[i] * (min(beta * gap, 0.0) - lane_log(1 + odds))
                        slopes[<int>BETA][i] += misses * gap
                        by_gap[i] = misses * beta
                    for i in range(LANES):
                        slopes[chosen][i] += by_gap[i]
                        slopes[rejected][i] -= by_gap[i]
            for at in range(<int>INPUTS):
                memcpy(gradient + at * stride + block * LANES, slopes[at], LANES * sizeof(double))
        for i in range(LANES):
            fit += fits[i]
        return fit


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
