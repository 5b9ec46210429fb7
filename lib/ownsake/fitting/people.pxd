# People's values from their coordinates, their sketches and their population, for kernel.pyx.
from libc.math cimport copysign, fabs, log, sqrt
from libc.string cimport memcpy, memset

from ownsake.fitting.lanes cimport LANES, lane_exp, lane_log
from ownsake.fitting.normal cimport mills_ratio, normal_density, normal_deviate
from ownsake.fitting.population cimport TRUNCATED, Level, Population

cdef enum:
    # In SDs of the population times a person's sketch. Between them, these keep every value within the limits at a
    # tail probability that a double can hold, however wrong the sketch is.
    OUTSIDE = 4  # the furthest that its mean may lie outside the limits
    ACROSS = 32  # the furthest that a sketch may make the limits lie apart

ctypedef struct People:  # LANES of them, at one level
    double present[LANES]  # 0 in a spare lane
    double x[LANES]  # the coordinate, and in the end its slope
    double value[LANES]
    double by_value[LANES]
    double gain[LANES]  # effect = (value - origin) * gain
    double effect[LANES]
    double by_effect[LANES]
    double effect_pull[LANES]
    double weight[LANES]
    double precision[LANES]  # the sketch is pull * value - precision * value**2 / 2
    double by_precision[LANES]
    double pull[LANES]
    double by_pull[LANES]
    double shift[LANES]  # the mean and SD of the population times the sketch, in the population's standard units
    double width[LANES]
    double held[LANES]  # -1 or 1 if the shift is held at OUTSIDE beyond the lower or the upper limit
    double deviate[LANES]  # the value, in the standard units of that product
    double a[LANES]  # the limits, likewise
    double b[LANES]
    double at_a[LANES]  # the product's density there
    double at_b[LANES]
    double under[LANES]  # its shares on either side of the value, within the limits
    double over[LANES]
    double tail[LANES]  # the smaller of the normal's tails at the value, negative if that is the lower
    double at_x[LANES]  # the density of the coordinate
    double mass[LANES]  # the product's, within the limits


cdef inline double across(const double* lanes) noexcept nogil:
    return ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5])) + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]))


cdef inline void pool(const Level* level, const People* people, Py_ssize_t blocks, Population* g) noexcept nogil:
    """Everyone's sketches, widened by the population and multiplied by the prior, as one sketch of its mean."""
    cdef double sums[4][LANES]
    cdef double kept, variance = g.variance, prior = 1 / level.mean_scale ** 2
    cdef const People* p
    cdef Py_ssize_t block, i
    memset(sums, 0, sizeof(sums))
    for block in range(blocks):
        p = &people[block]
        for i in range(LANES):
            kept = 1 / (1 + p.precision[i] * variance)
            sums[0][i] += p.precision[i] * kept
            sums[1][i] += p.pull[i] * kept
            sums[2][i] -= p.precision[i] * kept * p.precision[i] * kept
            sums[3][i] -= p.precision[i] * kept * p.pull[i] * kept
    g.precision, g.pull = across(sums[0]) + prior, across(sums[1]) + prior * level.location
    g.precision_by_variance, g.pull_by_variance = across(sums[2]), across(sums[3])


cdef inline void set_scales(const Level* level, People* p, double* total) noexcept nogil:
    """Half-Cauchy, above a floor. The effect and weight are as in sketch.py; `width` holds d value / d x."""
    cdef double scale = level.sd_scale, low = level.low / scale, above, ratio
    cdef Py_ssize_t i
    for i in range(LANES):
        above = lane_exp(p.x[i])
        ratio = low + above
        p.value[i], p.width[i] = scale * ratio, scale * above
        p.effect[i], p.gain[i] = (scale * ratio) ** 2, 1 / (1 + 2 * ratio * ratio)
        p.weight[i] = p.gain[i] / p.effect[i]
        total[i] += p.x[i] - lane_log(min(1 + ratio * ratio, 1e300))
        p.x[i] = 1 - 2 * ratio * above / (1 + ratio * ratio)


cdef inline void scales_gradient(People* p) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(LANES):
        p.x[i] += (p.by_value[i] + 2 * p.by_effect[i] * p.value[i]) * p.width[i]


cdef inline double far_deviate(double tail) noexcept nogil:
    """As `normal_deviate`, by Newton's method, for a tail too small for that."""
    cdef double x = sqrt(-2 * log(tail))
    for _ in range(4):
        x += (log(0.3989422804014327 * mills_ratio(x) / tail) - x * x / 2) * mills_ratio(x)
    return x


cdef inline void set_people(const Level* level, const Population* g, People* people, Py_ssize_t blocks,
                            double* out) noexcept nogil:
    """Each value from its coordinate, adding to `out` the log density of that coordinate under the population."""
    cdef double mean = g.mean, sd = g.sd, low = level.low, high = level.high, origin = level.origin
    cdef double a = g.a, b = g.b, far = <double>OUTSIDE + <double>ACROSS
    cdef double per_width, tail, beyond_a, beyond_b, mass, under, over, z
    cdef double total[LANES]
    cdef People* p
    cdef Py_ssize_t block, i
    memcpy(total, out, sizeof(total))
    for block in range(blocks):
        p = &people[block]
        for i in range(LANES):
            per_width = sqrt(1 + p.precision[i] * sd * sd)
            p.width[i] = 1 / per_width
            z = sd * p.width[i] * p.width[i] * (p.pull[i] - p.precision[i] * mean)
            p.shift[i] = min(max(z, a - <double>OUTSIDE * p.width[i]), b + <double>OUTSIDE * p.width[i])
            p.held[i] = 0.0 if z == p.shift[i] else copysign(1, z - p.shift[i])
            p.deviate[i] = p.x[i]
            p.a[i], p.b[i] = max((a - p.shift[i]) * per_width, -far), min((b - p.shift[i]) * per_width, far)
            p.mass[i] = 1
    if level.kind == TRUNCATED:
        # Short loops over all the blocks let the processor work on several at once.
        for block in range(blocks):
            p = &people[block]
            for i in range(LANES):
                p.at_x[i] = normal_density(p.x[i])
                tail = p.at_x[i] * mills_ratio(fabs(p.x[i]))
                p.under[i], p.over[i] = 1 - tail if p.x[i] > 0 else tail, tail if p.x[i] > 0 else 1 - tail
        for block in range(blocks):
            p = &people[block]
            for i in range(LANES):
                p.at_a[i], p.at_b[i] = normal_density(p.a[i]), normal_density(p.b[i])
                beyond_a, beyond_b = p.at_a[i] * mills_ratio(fabs(p.a[i])), p.at_b[i] * mills_ratio(fabs(p.b[i]))
                mass = fabs(beyond_a - beyond_b) if p.a[i] * p.b[i] > 0 else 1 - beyond_a - beyond_b
                under = (1 - beyond_a if p.a[i] > 0 else beyond_a) + mass * p.under[i]
                over = (1 - beyond_b if p.b[i] < 0 else beyond_b) + mass * p.over[i]
                p.tail[i], p.mass[i] = copysign(min(under, over), under - over), max(mass, 1e-300)
        for block in range(blocks):
            p = &people[block]
            for i in range(LANES):
                p.deviate[i] = copysign(normal_deviate(fabs(p.tail[i])), p.tail[i])
        for block in range(blocks):
            p = &people[block]
            for i in range(LANES):
                if fabs(p.tail[i]) < 1e-30:
                    p.deviate[i] = copysign(far_deviate(fabs(p.tail[i])), p.tail[i])
    for block in range(blocks):
        p = &people[block]
        for i in range(LANES):
            z, mass = p.shift[i] + p.width[i] * p.deviate[i], p.mass[i]
            p.value[i] = min(max(mean + sd * z, low), high)
            p.effect[i] = (p.value[i] - origin) * p.gain[i]
            total[i] += p.present[i] * (lane_log(p.width[i] * mass) + (p.deviate[i] ** 2 - p.x[i] ** 2 - z * z) / 2)
    memcpy(out, total, sizeof(total))


cdef inline void people_gradient(const Level* level, Population* g, People* people, Py_ssize_t blocks) noexcept nogil:
    """From the slope in each value to those in its coordinate, its sketch and the population."""
    cdef double mean = g.mean, sd = g.sd, z, per_mass, by_share, by_a, by_b, by_shift, by_width
    cdef double sums[4][LANES]
    cdef People* p
    cdef Py_ssize_t block, i
    memset(sums, 0, sizeof(sums))
    for block in range(blocks):
        p = &people[block]
        for i in range(LANES):
            z = p.shift[i] + p.width[i] * p.deviate[i]
            p.by_value[i] += p.by_effect[i] * p.gain[i]
            p.by_pull[i] = p.by_value[i] * sd - p.present[i] * z  # for now, the slope in the shift
            p.by_precision[i] = p.by_pull[i] * p.deviate[i] * p.width[i] + p.present[i]  # and in the log of the width
            sums[0][i] += p.by_value[i]
            sums[1][i] += p.by_value[i] * z
        if level.kind == TRUNCATED:
            for i in range(LANES):
                by_share = ((p.by_pull[i] * p.width[i] + p.deviate[i]) * p.mass[i]
                            * 2.5066282746310002 * lane_exp(p.deviate[i] ** 2 / 2))
                per_mass = p.present[i] / (p.mass[i] * p.width[i])
                by_a = p.at_a[i] * per_mass * (by_share * p.over[i] - 1)
                by_b = p.at_b[i] * per_mass * (by_share * p.under[i] + 1)
                p.x[i] = by_share * p.at_x[i] - p.x[i]
                p.by_pull[i] -= by_a + by_b
                p.by_precision[i] -= (by_a * p.a[i] + by_b * p.b[i]) * p.width[i]
                sums[2][i] += by_a + (p.by_pull[i] if p.held[i] < 0 else 0)
                sums[3][i] += by_b + (p.by_pull[i] if p.held[i] > 0 else 0)
                p.by_precision[i] += p.by_pull[i] * p.held[i] * <double>OUTSIDE * p.width[i]
                p.by_pull[i] *= 1 - fabs(p.held[i])
        else:
            for i in range(LANES):
                p.x[i] = p.by_pull[i] * p.width[i]
        for i in range(LANES):
            by_shift = p.by_pull[i] * p.width[i] ** 2
            by_width = (p.by_precision[i] + 2 * p.by_pull[i] * p.shift[i]) * p.width[i] ** 2
            p.by_pull[i], p.by_precision[i] = by_shift * sd, -by_shift * sd * mean - by_width * sd * sd / 2
            sums[0][i] -= by_shift * sd * p.precision[i]
            sums[1][i] += by_shift * (p.pull[i] - p.precision[i] * mean) - by_width * p.precision[i] * sd
    g.by_mean += across(sums[0])
    g.by_sd += across(sums[1])
    if level.kind == TRUNCATED:
        by_a, by_b = g.by_a + across(sums[2]), g.by_b + across(sums[3])
        g.by_mean -= (by_a + by_b) / sd
        g.by_sd -= (by_a * g.a + by_b * g.b) / sd
