"""The log posterior of a hierarchical model, over unconstrained coordinates, with its gradient.

A study's kernel scores people's parameters. This adds the population that each parameter is drawn from, and
the priors on that population. A parameter is one `Level`, and has a coordinate for each person, then one each
for the population's mean and SD. The people's coordinates take one of two forms, which give the same posterior:

- centred, where the coordinate is the parameter itself (its logit, if it is bounded). That suits a parameter
  that each person's own trials pin down. It may be shifted by a partner parameter that it trades off with.
- non-centred, where it is a standard normal score that the population's inverse CDF turns into the parameter.

Every shift and turn of the coordinates below straightens a ridge of the posterior, and leaves it the same.
"""

import numpy as np

from libc.math cimport INFINITY, NAN, copysign, cosh, erfc, exp, fabs, hypot, log, sinh, tanh
from libc.stdint cimport int64_t, uint64_t, uintptr_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from ownsake.fitting.group cimport GroupLikelihood
from ownsake.fitting.lanes cimport LANES, lane_exp, lane_log
from ownsake.fitting.normal cimport mills_ratio, normal_density, normal_deviate

cdef enum:
    MOST_LEVELS = 12

cdef double PARTNER_WEIGHT = 0.8  # a partner's effect levels off, so its spread counts for a little less

cdef double TYPICAL_FACTOR = 5  # keeps the coordinates near 1, where the chains start

cdef enum Kind:
    NORMAL, TRUNCATED, SCALE

ctypedef struct Level:  # see declaration.Prior
    Kind kind
    bint centred, uniform, magnitude
    double low, high, location, mean_scale, sd_scale
    uint64_t slots  # a bit for each of the kernel's inputs that this parameter fills
    Py_ssize_t first  # of its coordinates
    Py_ssize_t partner  # an earlier level, or -1
    double trade

ctypedef struct Population:
    double mean, sd, mean_stretch, sd_stretch  # a stretch is d value / d coordinate, here u or v
    double by_mean, by_sd  # of the log posterior
    double u, v, by_u, by_v, v_per_x, sign, factor, factor_by_partner  # see set_population; these slopes are the prior's
    double a, b, below, above, mass, density_a, density_b  # of the truncation, in standard units

ctypedef struct People:  # arrays of `stride` for one level
    double* value
    double* by_value  # of the log posterior
    double* stretch
    double* with_mean  # d value / d mean, at a fixed coordinate
    double* with_sd
    double* direct  # the part of the coordinate's gradient that does not pass through the value


cdef inline double normal_tail(double x) noexcept nogil:
    return 0.5 * erfc(x * 0.7071067811865476)


cdef inline double lane_sum(const double* values, Py_ssize_t count) noexcept nogil:
    cdef double total = 0
    cdef Py_ssize_t i
    for i in range(count):
        total += values[i]
    return total


cdef double set_population(const Level* level, const double* x, const double* partner, Py_ssize_t n,
                           Population* out) noexcept nogil:
    """The mean and SD at their two coordinates, by way of two numbers u and v. Returns their log prior.

    The SD carries a sign, which only mirrors the people's scores. A sampler crosses zero far more easily than it
    climbs out of the long tail that a logarithm would give.

    Under uniform priors, a magnitude with no partner has polar coordinates: a size, and the SD's share of it. A
    partner's average a gives a factor of 1 + trade / a. That multiplies a magnitude's odds and SD, and draws any
    other population toward the middle.
    """
    cdef double total, average, size, share, place, spread, span = level.high - level.low
    out.factor, out.factor_by_partner = 1, 0
    if level.uniform:
        if partner:
            average = max(lane_sum(partner, n) / n, 1e-100)
            out.factor, out.factor_by_partner = 1 + level.trade / average, -level.trade / (average * average)
        if level.magnitude and not partner:  # u is the odds of the mean
            size, share = exp(x[0]), tanh(x[1])
            out.u, out.v = size * (1 - share * share), size * share
            place, out.mean_stretch, out.by_u = out.u / (1 + out.u), span / (1 + out.u) ** 2, -2 / (1 + out.u)
            total = log(size * size * (1 - share ** 4) / (1 + out.u) ** 2)
        else:  # u is its logit
            out.v_per_x = out.factor / TYPICAL_FACTOR if level.magnitude else 1 / out.factor
            out.u = x[0] + log(out.v_per_x) if level.magnitude else x[0] / out.factor
            out.v = x[1] * out.v_per_x
            place = 1 / (1 + exp(-out.u))
            out.mean_stretch, out.by_u = span * place * (1 - place), 1 - 2 * place
            total = log(place * (1 - place) * out.v_per_x / (1 if level.magnitude else out.factor))
        spread = tanh(out.v)
        out.mean, out.sd_stretch, out.by_v = level.low + span * place, cosh(out.v) ** -2, -2 * spread
        total += log(out.sd_stretch)
    else:  # a Cauchy is the sinh of a hyperbolic secant
        spread, out.sd_stretch = sinh(x[1]), cosh(x[1])
        out.mean, out.mean_stretch = level.location + level.mean_scale * x[0], level.mean_scale
        out.by_u, out.by_v, total = -x[0], -spread / out.sd_stretch, -log(out.sd_stretch) - x[0] * x[0] / 2
    out.sd, out.sign = level.sd_scale * fabs(spread), copysign(1, spread)
    out.sd_stretch *= level.sd_scale * out.sign
    out.by_mean = out.by_sd = 0
    if level.kind == TRUNCATED:
        out.a, out.b = (level.low - out.mean) / out.sd, (level.high - out.mean) / out.sd
        out.below, out.above = normal_tail(-out.a), normal_tail(out.b)
        out.mass = normal_tail(out.a) - out.above if out.a > 0 else normal_tail(-out.b) - out.below
        out.density_a, out.density_b = normal_density(out.a), normal_density(out.b)
    return total


cdef double population_gradient(const Level* level, const Population* g, const double* x,
                                double* gradient) noexcept nogil:
    """Fill in the gradient in the two coordinates, and return the slope in the partner's average."""
    cdef double by_u = g.by_u + g.by_mean * g.mean_stretch, by_v = g.by_v + g.by_sd * g.sd_stretch, share
    if not level.uniform:
        gradient[0], gradient[1] = by_u, by_v
        return 0
    cdef double by_log_size = by_u * g.u + by_v * g.v + 2
    if not level.magnitude:
        gradient[0], gradient[1] = by_u / g.factor, by_v / g.factor
        return -by_log_size * g.factor_by_partner / g.factor
    if level.partner >= 0:
        gradient[0], gradient[1] = by_u, by_v * g.v_per_x
        return (by_u + by_v * g.v + 1) * g.factor_by_partner / g.factor
    share = tanh(x[1])
    gradient[0], gradient[1] = by_log_size, g.u * (by_v - 2 * share * by_u) - 4 * share ** 3 / (1 + share * share)
    return 0


cdef double set_scales(const Level* level, const double* x, Py_ssize_t n, People* p, double* terms) noexcept nogil:
    """Half-Cauchy, above a floor."""
    cdef double low = level.low, per_scale = 1 / level.sd_scale, above, ratio
    cdef Py_ssize_t i
    for i in range(n):
        above = lane_exp(x[i])
        ratio = low * per_scale + above
        p.value[i], p.stretch[i] = level.sd_scale * ratio, level.sd_scale * above
        p.direct[i] = 1 - 2 * ratio * above / (1 + ratio * ratio)
        terms[i] = x[i] - lane_log(min(1 + ratio * ratio, 1e300))
    return lane_sum(terms, n)


cdef double set_non_centred(const Level* level, const Population* population, const double* x, Py_ssize_t n,
                            People* p, double* terms) noexcept nogil:
    cdef Population g = population[0]
    cdef double low = level.low, high = level.high, density, tail, u, rest, under, over, z, per_density
    cdef double* value = p.value
    cdef double* stretch = p.stretch
    cdef double* with_mean = p.with_mean
    cdef double* with_sd = p.with_sd
    cdef Py_ssize_t i
    for i in range(n):
        terms[i], p.direct[i] = -x[i] * x[i] / 2, -x[i]
    if level.kind == NORMAL:
        for i in range(n):
            value[i], stretch[i], with_mean[i], with_sd[i] = g.mean + g.sd * g.sign * x[i], g.sd * g.sign, 1, g.sign * x[i]
        return lane_sum(terms, n)
    # Few arrays to a loop, or the compiler gives up proving that they do not overlap.
    for i in range(n):
        density = normal_density(x[i])
        tail = density * mills_ratio(fabs(x[i]))
        stretch[i], with_mean[i], with_sd[i] = (
            density, 1 - tail if g.sign * x[i] > 0 else tail, tail if g.sign * x[i] > 0 else 1 - tail)
    for i in range(n):
        u, rest = with_mean[i], with_sd[i]
        under, over = g.below + g.mass * u, g.above + g.mass * rest
        z = copysign(normal_deviate(min(under, over)), under - over)
        per_density = 2.5066282746310002 * lane_exp(z * z / 2)
        value[i] = min(max(g.mean + g.sd * z, low), high)
        stretch[i] *= g.sign * g.sd * g.mass * per_density
        with_mean[i] = 1 - (g.density_a * rest + g.density_b * u) * per_density
        with_sd[i] = z - (g.a * g.density_a * rest + g.b * g.density_b * u) * per_density
    return lane_sum(terms, n)


cdef double set_centred(const Level* level, Population* population, const double* x, const double* partner,
                        Py_ssize_t n, People* p, double* terms) noexcept nogil:
    cdef double mean = population.mean, per_sd = 1 / population.sd, trade = level.trade
    cdef double low = level.low, span = level.high - level.low, odds, u, rest, z, first = 0, second = 0
    cdef double* value = p.value
    cdef double* with_mean = p.with_mean  # a centred level keeps d coordinate / d partner here
    cdef Py_ssize_t i
    if level.kind == NORMAL:
        for i in range(n):
            value[i] = level.location + level.mean_scale * x[i] - (trade * partner[i] if partner else 0)
            p.stretch[i], p.direct[i], with_mean[i], terms[i] = level.mean_scale, 0, -trade / level.mean_scale, 0
    else:
        if partner:  # the odds are divided by partner / (partner + trade)
            for i in range(n):
                value[i] = 1 + trade / max(partner[i], 1e-100)
                with_mean[i] = (1 - value[i]) / (max(partner[i], 1e-100) * value[i])
        for i in range(n):
            odds = lane_exp(min(max(x[i], -200.0), 200.0)) * (value[i] if partner else 1.0)
            rest = 1 / (1 + odds)
            u = odds * rest
            value[i], p.stretch[i], p.direct[i] = low + span * u, span * u * rest, rest - u
            terms[i] = lane_log(u * rest)
    for i in range(n):
        z = (value[i] - mean) * per_sd
        p.by_value[i] = -z * per_sd
        first += z
        second += z * z
    population.by_mean, population.by_sd = first * per_sd, (second - n) * per_sd
    if level.kind == NORMAL:
        return n * log(per_sd) - second / 2
    per_sd *= n / population.mass
    population.by_mean -= (population.density_a - population.density_b) * per_sd
    population.by_sd -= (population.a * population.density_a - population.b * population.density_b) * per_sd
    return lane_sum(terms, n) - n * log(population.sd * population.mass) - second / 2


cdef inline void turn(double* first, double* second, Py_ssize_t n, double sine, double cosine) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(n):
        first[i], second[i] = sine * second[i] + cosine * first[i], cosine * second[i] - sine * first[i]


cdef class Posterior:
    """`levels` are declaration.Prior records, each with the inputs it fills and its partner's place.

    Other inputs stay as `held` has them. The likelihood is raised to the power `temper`.
    """

    cdef GroupLikelihood likelihood
    cdef Level levels[MOST_LEVELS]
    cdef Py_ssize_t count
    cdef const double[::1] held
    cdef double temper
    cdef Py_ssize_t turned  # the level whose scores are turned with its partner's, or -1
    cdef readonly Py_ssize_t size  # of the coordinates

    def __init__(self, GroupLikelihood likelihood not None, levels, held, double temper):
        if not 0 < len(levels) <= MOST_LEVELS or len(held) != likelihood.width:
            raise ValueError(f"Expected 1 to {MOST_LEVELS} levels, and {likelihood.width} held inputs.")
        self.likelihood, self.count, self.held, self.temper = likelihood, len(levels), held, temper
        self.turned = -1
        for index, (prior, slots, partner) in enumerate(levels):
            if partner >= index or not all(0 <= slot < likelihood.width for slot in slots):
                raise ValueError("A level's partner must come before it, and its slots be the kernel's.")
            kind = {"normal": NORMAL, "truncated": TRUNCATED, "scale": SCALE}[prior.kind]
            self.levels[index] = Level(
                kind, prior.centred, prior.mean is None, prior.magnitude, prior.bounds[0], prior.bounds[1], (prior.mean or (0, 1))[0],
                (prior.mean or (0, 1))[1], prior.sd, sum(1 << slot for slot in set(slots)), self.size,
                partner, prior.trade)
            if partner >= 0 and all(p.magnitude and not p.centred for p in (prior, levels[partner][0])):
                self.turned = index
            self.size += likelihood.people + 2 * (kind != SCALE)

    cdef double run(self, const double* x, double* gradient, double* draw) noexcept nogil:
        """As `unturned`, but with one magnitude's scores turned together with its partner's.

        People who differ in the product of two parameters may owe it to either. So one coordinate follows the
        product, and the other how it is split, at an angle set by the two spreads. A turn keeps scores normal.
        """
        if self.turned < 0:
            return self.unturned(x, gradient, draw)
        cdef Py_ssize_t n = self.likelihood.people, own = self.levels[self.turned].first, i
        cdef Py_ssize_t other = self.levels[self.levels[self.turned].partner].first
        cdef double own_share = tanh(x[own + n + 1]), other_share = tanh(x[other + n + 1]), by_angle = 0, total
        cdef double length = hypot(own_share, PARTNER_WEIGHT * other_share)
        cdef double sine = PARTNER_WEIGHT * other_share / length, cosine = own_share / length
        cdef double* scores = <double*>malloc(self.size * sizeof(double))
        if not scores:
            return NAN
        memcpy(scores, x, self.size * sizeof(double))
        turn(scores + other, scores + own, n, sine, cosine)
        total = self.unturned(scores, gradient, draw)
        if not draw:
            for i in range(n):
                by_angle += gradient[other + i] * scores[own + i] - gradient[own + i] * scores[other + i]
            turn(gradient + other, gradient + own, n, -sine, cosine)
            gradient[other + n + 1] += by_angle * PARTNER_WEIGHT * cosine / length * (1 - other_share * other_share)
            gradient[own + n + 1] -= by_angle * sine / length * (1 - own_share * own_share)
        free(scores)
        return total

    cdef double unturned(self, const double* x, double* gradient, double* draw) noexcept nogil:
        """The log posterior and its gradient; or, given `draw`, the values at the coordinates.

        A draw ends with its log likelihood if that is tempered.
        """
        cdef Py_ssize_t n = self.likelihood.people, stride = self.likelihood.stride, width = self.likelihood.width
        cdef Py_ssize_t index, slot, i
        cdef Population populations[MOST_LEVELS]
        cdef People everyone[MOST_LEVELS]
        cdef double total = 0, fit = 0, slope, temper = self.temper
        cdef const Level* level
        cdef Population* g
        cdef People* p
        cdef double* row
        cdef double* inputs = <double*>malloc((2 * width + 1 + 6 * self.count) * stride * sizeof(double))
        if not inputs:
            return NAN
        cdef double* by_inputs = inputs + width * stride
        cdef double* terms = by_inputs + width * stride

        for slot in range(width):
            for i in range(stride):
                inputs[slot * stride + i] = self.held[slot]
        for index in range(self.count):
            level, g, p, row = &self.levels[index], &populations[index], &everyone[index], terms + (1 + 6 * index) * stride
            p[0] = People(row, row + stride, row + 2 * stride, row + 3 * stride, row + 4 * stride, row + 5 * stride)
            memset(p.by_value, 0, n * sizeof(double))
            if level.kind == SCALE:
                total += set_scales(level, x + level.first, n, p, terms)
            else:
                row = everyone[level.partner].value if level.partner >= 0 else NULL
                total += set_population(level, x + level.first + n, row, n, g)
                if level.centred:
                    total += set_centred(level, g, x + level.first, row, n, p, terms)
                else:
                    total += set_non_centred(level, g, x + level.first, n, p, terms)
            for i in range(n, stride):
                p.value[i] = p.value[0]
            for slot in range(width):
                if level.slots >> slot & 1:
                    memcpy(inputs + slot * stride, p.value, stride * sizeof(double))
            if draw:
                memcpy(draw + level.first, p.value, n * sizeof(double))
                if level.kind != SCALE:
                    draw[level.first + n], draw[level.first + n + 1] = g.mean, g.sd

        if not draw or temper != 1:
            fit = self.likelihood.total(inputs, by_inputs)
        if draw:
            draw[self.size] = fit
            free(inputs)
            return 0

        for index in range(self.count - 1, -1, -1):
            level, g, p, row = &self.levels[index], &populations[index], &everyone[index], gradient + self.levels[index].first
            for slot in range(width):
                if level.slots >> slot & 1:
                    for i in range(n):
                        p.by_value[i] += temper * by_inputs[slot * stride + i]
            for i in range(n):
                row[i] = p.by_value[i] * p.stretch[i] + p.direct[i]
            if level.kind == SCALE:
                continue
            if not level.centred:
                for i in range(n):
                    g.by_mean += p.by_value[i] * p.with_mean[i]
                    g.by_sd += p.by_value[i] * p.with_sd[i]
            slope = population_gradient(level, g, x + level.first + n, row + n) / n
            if level.partner >= 0:
                for i in range(n):
                    everyone[level.partner].by_value[i] += slope + (row[i] * p.with_mean[i] if level.centred else 0)
        free(inputs)
        return total + temper * fit

    def evaluate(self, const double[::1] coordinates):
        """The log posterior up to a constant, its gradient, and the draw, at these coordinates."""
        if coordinates.shape[0] != self.size:
            raise ValueError(f"Expected {self.size} coordinates.")
        cdef double[::1] gradient = np.empty(self.size), draw = np.empty(self.size + 1)
        self.run(&coordinates[0], NULL, &draw[0])
        return self.run(&coordinates[0], &gradient[0], NULL), np.asarray(gradient), np.asarray(draw)

    def addresses(self):
        """For nutpie: the two functions that it calls, and what it passes them. Keep this object alive."""
        return <uintptr_t>&log_posterior, <uintptr_t>&expand, <uintptr_t><void*>self


cdef int64_t log_posterior(uint64_t size, const double* x, double* gradient, double* out, void* user) noexcept nogil:
    out[0] = (<Posterior>user).run(x, gradient, NULL)
    # A positive code is a point that cannot be evaluated, which the sampler counts as a divergence.
    return 0 if fabs(out[0] + lane_sum(gradient, size)) < INFINITY else 4


cdef int64_t expand(uint64_t size, uint64_t draw_size, const double* x, double* draw, void* user) noexcept nogil:
    return 0 if (<Posterior>user).run(x, NULL, draw) == 0 else -1
