# A population's mean and SD from a radius and an angle, for a level that is only a gain. The trials fix the angle
# and leave the radius free, so these coordinates run along and across what would be a bent ridge.
from libc.math cimport M_PI_2, cos, log, sin

from ownsake.fitting.population cimport Level, Population, logistic, through_floor

ctypedef struct Polar:
    double turn, angle, radius  # the angle is that share of a right angle
    double room, room_by_angle  # from the floor to the limit of the mean or of the SD, whichever is nearer
    double taken, kept, slope  # the shares of the room and the floor in the radius, and its slope in its coordinate


cdef inline Polar polar_at(const Level* level, const double* x) noexcept nogil:
    cdef Polar p
    p.turn, p.taken, p.kept = logistic(x[1]), logistic(x[0] - 1), through_floor(x[0])
    p.angle = M_PI_2 * p.turn
    cdef double along = cos(p.angle), up = sin(p.angle), by_mean = level.high / along, by_sd = level.sd_scale / up
    p.room = min(by_mean, by_sd) - level.floor
    p.room_by_angle = by_mean * up / along if by_mean < by_sd else -by_sd * along / up
    p.radius = level.floor * p.kept + p.room * p.taken
    p.slope = level.floor * p.kept * (1 - p.kept) / 2 + p.room * p.taken * (1 - p.taken)
    return p


cdef inline double set_polar(const Level* level, const double* x, Population* g) noexcept nogil:
    """The mean and SD under uniform priors from zero. Returns the log density of their coordinates."""
    cdef Polar p = polar_at(level, x)
    g.mean, g.sd = min(p.radius * cos(p.angle), level.high), p.radius * sin(p.angle)
    return log(p.radius * p.slope * p.turn * (1 - p.turn))


cdef inline void polar_gradient(const Level* level, const double* x, const Population* g,
                                double* gradient) noexcept nogil:
    cdef Polar p = polar_at(level, x)
    cdef double by_radius = (g.by_mean * g.mean + g.by_sd * g.sd + 1) / p.radius, opening = p.taken * (1 - p.taken)
    cdef double by_room = by_radius * p.taken + opening / p.slope
    cdef double by_angle = g.by_sd * g.mean - g.by_mean * g.sd + by_room * p.room_by_angle
    cdef double share = p.room * opening / p.slope
    gradient[0] = by_radius * p.slope + share * (1 - 2 * p.taken) + (1 - share) * (0.5 - p.kept)
    gradient[1] = by_angle * p.angle * (1 - p.turn) + 1 - 2 * p.turn
