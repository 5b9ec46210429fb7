# A population's mean and SD from their two coordinates, for kernel.pyx. The numbers that shape the coordinates change
# only how fast the sampler mixes.
from libc.math cimport exp, expm1, fabs, log, log1p, sinh, sqrt
from libc.stdint cimport uint64_t

from ownsake.fitting.lanes cimport lane_exp
from ownsake.fitting.normal cimport mills_ratio, normal_density

cdef enum Kind:
    NORMAL, TRUNCATED, SCALE

ctypedef struct Level:  # see declaration.Prior
    Kind kind
    bint uniform
    bint polar  # whether its mean and SD are placed by polar.pxd
    double low, high, location, mean_scale, sd_scale
    uint64_t slots  # a bit for each of the kernel's inputs that this parameter fills
    Py_ssize_t first  # of its coordinates
    Py_ssize_t partner  # an earlier level, or -1
    double origin, trade
    double floor  # see sketch.py
    double most_precision  # of a sketch
    double fold  # how softly the SD's coordinate is folded at zero

ctypedef struct Slopes:  # in some one quantity: of the population's mean, and of its coordinate's log density
    double mean, density

ctypedef struct Population:
    double mean, sd, by_mean, by_sd
    double a, b, by_a, by_b  # the limits, in standard units
    double unit, spread, stretch, inside, room, squeeze, variance, variance_by_sd  # see set_sd
    double precision, pull, precision_by_variance, pull_by_variance  # see people.pool
    Slopes in_x, in_sd, in_precision, in_pull


cdef inline double logistic(double x) noexcept nogil:
    return 1 / (1 + exp(-x))


cdef inline double softplus(double x) noexcept nogil:
    return max(x, 0.0) + log1p(exp(-fabs(x)))


cdef inline double through_floor(double a) noexcept nogil:
    """The share of a floor that is kept, at `a` from its fold. It goes slowly, so that a wall there is no cliff."""
    return logistic(a / 2 + 4)


cdef inline double set_sd(const Level* level, double x, double precision, Population* g) noexcept nogil:
    """The SD, given the sketches' average precision. Returns the log density of its coordinate.

    Its posterior is about equally wide everywhere on a scale that is linear below the sketches' own error and
    logarithmic above. The coordinate is that scale, folded softly at zero and at any upper limit.
    """
    cdef double past = softplus(x), rise = sinh(level.fold * past), span = level.high - level.low, narrowing
    g.unit = 1 / sqrt(precision + 4 / level.sd_scale ** 2)
    g.spread, g.stretch, g.inside = g.unit * rise, g.unit * sqrt(1 + rise * rise), exp(x - past)
    g.room = 1 / (1 + (g.spread / level.sd_scale) ** 2)  # as the half-Cauchy's density
    g.squeeze = sqrt(g.room) if level.uniform else 1
    g.sd = g.spread * g.squeeze
    narrowing = 1 / (1 + 12 * (g.sd / span) ** 2)  # a truncated population is never wider than a uniform one
    g.variance, g.variance_by_sd = g.sd * g.sd * narrowing, 2 * g.sd * narrowing * narrowing
    return log(g.inside * g.stretch * g.room * g.squeeze)


cdef inline double sd_gradient(const Level* level, const Population* g, double* gradient) noexcept nogil:
    """Fill in the slope in the SD's coordinate, and return that in the sketches' average precision."""
    cdef double by_spread = g.by_sd * g.squeeze ** 3 - (2 + level.uniform) * g.room * g.spread / level.sd_scale ** 2
    gradient[0] = (by_spread * g.stretch + g.spread / g.stretch) * level.fold * g.inside + 1 - g.inside
    return -(by_spread * g.spread + 1) * g.unit * g.unit / 2


cdef inline double set_normal_mean(const Level* level, double x, Population* g) noexcept nogil:
    """The mean under a normal prior. Returns the log density of its coordinate."""
    cdef double error = 1 / sqrt(g.precision), centre = g.pull * error * error
    g.mean = centre + error * x
    g.by_mean = (level.location - g.mean) / level.mean_scale ** 2
    g.in_x, g.in_sd, g.in_pull = Slopes(error, 0), Slopes(0, 0), Slopes(error * error, 0)
    g.in_precision = Slopes(-(centre + error * x / 2) * error * error, -error * error / 2)
    return log(error) + g.by_mean * (g.mean - level.location) / 2


cdef inline Slopes times(Slopes slopes, double a) noexcept nogil:
    return Slopes(a * slopes.mean, a * slopes.density)


cdef inline Slopes mix(Slopes first, double a, Slopes second, double b) noexcept nogil:
    return Slopes(a * first.mean + b * second.mean, a * first.density + b * second.density)


cdef inline double set_bounded_mean(const Level* level, double x, Population* g) noexcept nogil:
    """The mean under a uniform prior. Returns the log density of its coordinate.

    The sketches fix the population's average. A limit t SDs from that average pushes it away from the normal's
    mean by about 5 logistic(-2t) SDs. So the mean is centred that far back, and then folded softly into its limits.
    The lower fold is raised by the level's floor, and the mean leaks slowly through that to the true limit.
    """
    cdef double error = 1 / sqrt(g.precision), average = g.pull * error * error
    cdef double reach = sqrt(g.sd * g.sd + error * error)
    cdef double t_low = (average - level.low) / reach, t_high = (level.high - average) / reach
    cdef double up = logistic(-2 * t_low), down = logistic(-2 * t_high)
    cdef double centre = average + 5 * reach * (down - up), lever = 1 + 10 * (up + down), scale = error * lever / 1.6
    cdef double low = level.low + level.floor
    cdef double span = (level.high - low) / scale, a = (centre - low) / scale + x, b = a - span
    cdef double past_a = softplus(a), past_b = softplus(b), on_a = exp(a - past_a), on_b = exp(b - past_b)
    cdef double inside = -expm1(-span), density = log(scale * inside) + a - past_a - past_b
    cdef double kept = through_floor(a), leak = level.floor * kept * (1 - kept) / 2
    cdef double odds = log(leak) - density, share = logistic(-odds)  # the fold's, of the mean's slope in x
    g.mean = min(level.low + level.floor * kept + scale * (past_a - past_b), level.high)
    g.in_x = Slopes(scale * (on_a - on_b) + leak, share * (1 - on_a - on_b) + (1 - share) * (0.5 - kept))
    cdef Slopes in_scale = Slopes(past_a - past_b - span * on_b,
                                  share * (1 - span * (on_b + (1 - inside) / inside)) / scale)
    in_scale = mix(in_scale, 1, g.in_x, (x - a) / scale)
    cdef Slopes in_up = mix(g.in_x, -5 * reach / scale, in_scale, 10 * scale / lever)
    cdef Slopes in_down = mix(g.in_x, 5 * reach / scale, in_scale, 10 * scale / lever)
    cdef double up_fades = 2 * up * (1 - up) / reach, down_fades = 2 * down * (1 - down) / reach
    cdef Slopes in_average = mix(g.in_x, 1 / scale, mix(in_up, -up_fades, in_down, down_fades), 1)
    cdef Slopes in_reach = mix(in_up, up_fades * t_low, in_down, down_fades * t_high)
    in_reach = mix(in_reach, 1, g.in_x, 5 * (down - up) / scale)
    g.in_sd, g.in_pull = times(in_reach, g.sd / reach), times(in_average, error * error)
    cdef Slopes in_log_error = mix(in_reach, error * error / reach, in_scale, scale)
    g.in_precision = mix(g.in_pull, -average, in_log_error, -error * error / 2)
    return density + softplus(odds)


cdef inline double set_limits(Population* g, Py_ssize_t count) noexcept nogil:
    """Returns what dividing `count` densities by the mass within the limits adds to their log."""
    # Reflect so that the nearer limit is the lower. Beyond it, work in units of its density, which may underflow.
    cdef double near = max(g.a, -g.b), far = max(g.b, -g.a), at_near = 1 if near > 0 else normal_density(near)
    cdef double at_far = at_near * lane_exp((near - far) * (near + far) / 2)
    cdef double beyond = at_near * mills_ratio(fabs(near))
    cdef double mass = (beyond if near > 0 else 1 - beyond) - at_far * mills_ratio(far)
    g.by_a = count / mass * (at_near if near == g.a else at_far)
    g.by_b = -count / mass * (at_far if near == g.a else at_near)
    return -count * (log(mass) - (near * near / 2 + 0.9189385332046727 if near > 0 else 0))
