"""The log posterior of a hierarchical model, over unconstrained coordinates, with its gradient.

A study's kernel scores people's parameters. This adds the population that each parameter is drawn from, and
the priors on that population. A parameter is one `Level`, and has a coordinate for each person, then one each
for the population's mean and SD.

The coordinates are chosen to be nearly independent standard normals, with the help of a normal sketch of each
person's likelihood (see sketch.py). The SD comes first. The mean is measured from where the sketches would put it,
given that SD. A person's value is a quantile of the population times their own sketch. With a flat sketch that is
the usual non-centred form, and with a sharp one the centred form. Any sketch gives the same posterior. A partner that
is only a gain has no sketch, and its mean and SD are placed by polar.pxd.

A `by_x` is the slope of the log posterior in x.
"""

import numpy as np

from libc.math cimport INFINITY, NAN, fabs
from libc.stdint cimport int64_t, uint64_t, uintptr_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from ownsake.fitting.group cimport GroupLikelihood
from ownsake.fitting.lanes cimport LANES
from ownsake.fitting.people cimport (
    ACROSS, People, across, people_gradient, pool, scales_gradient, set_people, set_scales)
from ownsake.fitting.polar cimport polar_gradient, set_polar
from ownsake.fitting.population cimport (
    NORMAL, SCALE, TRUNCATED, Level, Population, sd_gradient, set_bounded_mean, set_limits, set_normal_mean, set_sd)

cdef enum:
    MOST_LEVELS = 12


cdef class Posterior:
    """`levels` are declaration.Prior records, each with the inputs it fills and its partner's place.

    Other inputs stay as `held` has them. The likelihood is raised to the power `temper`. `sketch` is a sketch.Sketch.
    """

    cdef GroupLikelihood likelihood
    cdef Level levels[MOST_LEVELS]
    cdef Py_ssize_t count, blocks
    cdef const double[::1] held
    cdef const double[:, :, :, ::1] sketch  # [level, block, term, lane]
    cdef double temper
    cdef readonly Py_ssize_t size  # of the coordinates

    def __init__(self, GroupLikelihood likelihood not None, levels, held, double temper, sketch):
        count, people = len(levels), likelihood.people
        if not 0 < count <= MOST_LEVELS or len(held) != likelihood.width:
            raise ValueError(f"Expected 1 to {MOST_LEVELS} levels, and {likelihood.width} held inputs.")
        if sketch.terms.shape != (count, count + 1, people):
            raise ValueError("Expected a sketch of each level and person.")
        self.likelihood, self.count, self.held, self.temper = likelihood, count, held, temper
        self.blocks = likelihood.stride // LANES
        padded = np.pad(sketch.terms, [(0, 0), (0, 0), (0, likelihood.stride - people)])
        self.sketch = padded.reshape(count, count + 1, self.blocks, LANES).swapaxes(1, 2).copy()
        partners = [partner for _, _, partner in levels]
        for index, (prior, slots, partner) in enumerate(levels):
            if partner >= index or not all(0 <= slot < likelihood.width for slot in slots):
                raise ValueError("A level's partner must come before it, and its slots be the kernel's.")
            if index and prior.kind == "scale":
                raise ValueError("Only the first level can be a scale.")
            kind, (low, high) = {"normal": NORMAL, "truncated": TRUNCATED, "scale": SCALE}[prior.kind], prior.bounds
            if not 0 <= sketch.floors[index] < min(high - low, prior.sd):
                raise ValueError("A floor must be under its level's range and largest SD.")
            polar = prior.only_a_gain and index in partners and prior.mean is None and low == 0
            location, scale = prior.mean or ((low + high) / 2, (high - low) / 12 ** 0.5)
            self.levels[index] = Level(
                kind, prior.mean is None, polar, low, high, location, scale, prior.sd,
                sum(1 << slot for slot in set(slots)), self.size, partner, prior.origin, prior.trade,
                sketch.floors[index], (<double>ACROSS / (high - low)) ** 2 or INFINITY, 0.7 * people ** -0.25)
            self.size += people + 2 * (kind != SCALE)

    cdef inline double set_sketches(self, Py_ssize_t index, People* everyone) noexcept nogil:
        """Turn the sketches of a level's effects into sketches of its values. Returns their average precision."""
        cdef const Level* level = &self.levels[index]
        cdef double origin = level.origin, trade = level.trade, most = level.most_precision, precision
        cdef double total[LANES]
        cdef double pull[LANES]
        cdef const double* terms
        cdef People* p
        cdef const People* other
        cdef Py_ssize_t block, earlier, i
        memset(total, 0, sizeof(total))
        for block in range(self.blocks):
            p, terms = &everyone[index * self.blocks + block], &self.sketch[index, block, 0, 0]
            memcpy(pull, terms + self.count * LANES, sizeof(pull))
            for earlier in range(index):
                other = &everyone[earlier * self.blocks + block]
                for i in range(LANES):
                    pull[i] -= terms[earlier * LANES + i] * other.effect[i]
            if level.partner >= 0:
                other = &everyone[level.partner * self.blocks + block]
                for i in range(LANES):
                    p.gain[i] = other.value[i] / (other.value[i] + trade)
            else:
                for i in range(LANES):
                    p.gain[i] = 1
            for i in range(LANES):
                p.weight[i] = everyone[block].weight[i] if self.levels[0].kind == SCALE else 1
            for i in range(LANES):
                precision = terms[index * LANES + i] * p.weight[i] * p.gain[i] ** 2
                p.weight[i] *= most / precision if precision > most else 1
                p.precision[i] = min(precision, most)
                p.effect_pull[i] = pull[i] * p.weight[i]
                p.pull[i] = p.effect_pull[i] * p.gain[i] + p.precision[i] * origin
                total[i] += p.precision[i]
        return across(total) / self.likelihood.people

    cdef inline void sketch_gradient(self, Py_ssize_t index, People* everyone, double variance,
                                     double by_pooled_precision, double by_pooled_pull,
                                     double by_each_precision) noexcept nogil:
        """Pass the slopes in a level's sketches back to the earlier levels."""
        cdef const Level* level = &self.levels[index]
        cdef double origin = level.origin, most = level.most_precision, kept, by_precision
        cdef double by_weight[LANES]  # these two are in the log
        cdef double by_gain[LANES]
        cdef double by_pull[LANES]
        cdef const double* terms
        cdef const People* p
        cdef People* other
        cdef Py_ssize_t block, earlier, i
        for block in range(self.blocks):
            p, terms = &everyone[index * self.blocks + block], &self.sketch[index, block, 0, 0]
            for i in range(LANES):
                kept = 1 / (1 + p.precision[i] * variance)
                by_pull[i] = p.by_pull[i] + by_pooled_pull * kept
                by_precision = (p.by_precision[i] + by_each_precision + by_pull[i] * origin
                                + kept * kept * (by_pooled_precision - by_pooled_pull * p.pull[i] * variance))
                by_gain[i] = by_pull[i] * p.effect_pull[i] * p.gain[i]
                by_weight[i] = by_precision * p.precision[i] + by_gain[i] if p.precision[i] < most else 0
                by_gain[i] = 2 * by_weight[i] - by_gain[i] + p.by_effect[i] * p.effect[i]
            for earlier in range(index):
                other = &everyone[earlier * self.blocks + block]
                for i in range(LANES):
                    other.by_effect[i] -= by_pull[i] * p.gain[i] * p.weight[i] * terms[earlier * LANES + i]
            if self.levels[0].kind == SCALE:
                other = &everyone[block]
                for i in range(LANES):
                    other.by_effect[i] -= by_weight[i] * (2 - other.gain[i]) / other.effect[i]
            if level.partner >= 0:
                other = &everyone[level.partner * self.blocks + block]
                for i in range(LANES):
                    other.by_value[i] += by_gain[i] * (1 - p.gain[i]) / max(other.value[i], 1e-100)

    cdef double forward(self, Py_ssize_t index, const double* x, People* everyone, Population* g) noexcept nogil:
        """Set one level from its coordinates, and return their log density."""
        cdef const Level* level = &self.levels[index]
        cdef Py_ssize_t n = self.likelihood.people, block, i
        cdef People* people = &everyone[index * self.blocks]
        cdef double density = 0, precision
        cdef double total[LANES]
        memset(total, 0, sizeof(total))
        for block in range(self.blocks):
            for i in range(LANES):
                people[block].present[i] = block * LANES + i < n
                people[block].x[i] = x[block * LANES + i] if block * LANES + i < n else 0
                people[block].by_value[i] = people[block].by_effect[i] = 0
        if level.kind == SCALE:
            for block in range(self.blocks):
                set_scales(level, &people[block], total)
            return across(total)
        memset(g, 0, sizeof(Population))
        precision = self.set_sketches(index, everyone)
        if level.polar:
            density = set_polar(level, x + n, g)
        else:
            density = set_sd(level, x[n + 1], precision, g)
            pool(level, people, self.blocks, g)
            density += set_bounded_mean(level, x[n], g) if level.uniform else set_normal_mean(level, x[n], g)
        g.a, g.b = (level.low - g.mean) / g.sd, (level.high - g.mean) / g.sd
        if level.kind == TRUNCATED:
            density += set_limits(g, n)
        set_people(level, g, people, self.blocks, total)
        return density + across(total)

    cdef void backward(self, Py_ssize_t index, const double* x, People* everyone, Population* g,
                       double* gradient) noexcept nogil:
        """From the slopes in one level's values to those in its coordinates, and in the earlier levels."""
        cdef const Level* level = &self.levels[index]
        cdef Py_ssize_t n = self.likelihood.people, block, i
        cdef People* people = &everyone[index * self.blocks]
        cdef double by_precision, by_pull, by_each_precision
        if level.kind == SCALE:
            for block in range(self.blocks):
                scales_gradient(&people[block])
        elif level.polar:
            people_gradient(level, g, people, self.blocks)
            polar_gradient(level, x + n, g, gradient + n)
            self.sketch_gradient(index, everyone, 0, 0, 0, 0)
        else:
            people_gradient(level, g, people, self.blocks)
            gradient[n] = g.by_mean * g.in_x.mean + g.in_x.density
            by_precision = g.by_mean * g.in_precision.mean + g.in_precision.density
            by_pull = g.by_mean * g.in_pull.mean + g.in_pull.density
            g.by_sd += (g.by_mean * g.in_sd.mean + g.in_sd.density
                        + g.variance_by_sd * (by_precision * g.precision_by_variance + by_pull * g.pull_by_variance))
            by_each_precision = sd_gradient(level, g, gradient + n + 1) / n
            self.sketch_gradient(index, everyone, g.variance, by_precision, by_pull, by_each_precision)
        for block in range(n // LANES):
            memcpy(gradient + block * LANES, people[block].x, LANES * sizeof(double))
        for i in range(n % LANES):
            gradient[n // LANES * LANES + i] = people[n // LANES].x[i]

    cdef double run(self, const double* x, double* gradient, double* draw) noexcept nogil:
        """The log posterior and its gradient; or, given `draw`, the values at the coordinates.

        A draw ends with its log likelihood if that is tempered.
        """
        cdef Py_ssize_t n = self.likelihood.people, stride = self.likelihood.stride, width = self.likelihood.width
        cdef Py_ssize_t blocks = self.blocks, index, slot, block, i
        cdef Population populations[MOST_LEVELS]
        cdef double total = 0, fit = 0, temper = self.temper
        cdef const Level* level
        cdef const double* row
        cdef People* people
        cdef void* memory = malloc(2 * width * stride * sizeof(double) + self.count * blocks * sizeof(People) + 64)
        if not memory:
            return NAN
        cdef double* inputs = <double*>((<uintptr_t>memory | 63) + 1)  # so that no vector straddles two cache lines
        cdef double* by_inputs = inputs + width * stride
        cdef People* everyone = <People*>(by_inputs + width * stride)

        for slot in range(width):
            for i in range(stride):
                inputs[slot * stride + i] = self.held[slot]
        for index in range(self.count):
            level, people = &self.levels[index], &everyone[index * blocks]
            total += self.forward(index, x + level.first, everyone, &populations[index])
            for slot in range(width):
                if level.slots >> slot & 1:
                    for block in range(blocks):
                        memcpy(inputs + slot * stride + block * LANES, people[block].value, LANES * sizeof(double))
            if draw:
                for i in range(n):
                    draw[level.first + i] = people[i // LANES].value[i % LANES]
                if level.kind != SCALE:
                    draw[level.first + n], draw[level.first + n + 1] = populations[index].mean, populations[index].sd

        if not draw or temper != 1:
            fit = self.likelihood.total(inputs, by_inputs)
        if draw:
            draw[self.size] = fit
            free(memory)
            return 0

        for index in range(self.count - 1, -1, -1):
            level, people = &self.levels[index], &everyone[index * blocks]
            for slot in range(width):
                if level.slots >> slot & 1:
                    for block in range(blocks):
                        row = by_inputs + slot * stride + block * LANES
                        for i in range(LANES):
                            people[block].by_value[i] += temper * row[i] if people[block].present[i] else 0
            self.backward(index, x + level.first, everyone, &populations[index], gradient + level.first)
        free(memory)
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
    cdef bint finite = True
    cdef uint64_t i
    out[0] = (<Posterior>user).run(x, gradient, NULL)
    for i in range(size):
        finite &= fabs(gradient[i]) < INFINITY
    # A positive code is a point that cannot be evaluated, which the sampler counts as a divergence.
    return 0 if finite and fabs(out[0]) < INFINITY else 4


cdef int64_t expand(uint64_t size, uint64_t draw_size, const double* x, double* draw, void* user) noexcept nogil:
    return 0 if (<Posterior>user).run(x, NULL, draw) == 0 else -1
