# The normal distribution for lane loops. Each polynomial is a Chebyshev fit of degree 19 (mpmath's chebyfit)
# to the function that its docstring names, over t from -1 to 1.
from libc.math cimport sqrt

from ownsake.fitting.lanes cimport lane_exp, lane_log


cdef inline double cubic(double t, double t2, double a, double b, double c, double d) noexcept nogil:
    return (a + b * t) + t2 * (c + d * t)


cdef inline double normal_density(double x) noexcept nogil:
    return 0.3989422804014327 * lane_exp(-0.5 * x * x)


cdef inline double mills_ratio(double x) noexcept nogil:
    """The tail beyond x >= 0 over the density at x, to 1e-13. Unlike the tail, it never underflows.

    The fit is to (1 + 2y) erfcx(y), with y = x / sqrt(2) and t = (y - 3) / (y + 3).
    """
    cdef double y = x * 0.7071067811865476
    cdef double both = 1 / ((y + 3) * (1 + 2 * y))
    cdef double t = (y - 3) * (1 + 2 * y) * both
    cdef double t2 = t * t
    cdef double t4 = t2 * t2
    cdef double q0 = cubic(t, t2, 1.2530080582697067, -0.13562110612456518,
                           -0.04756229434884729, 0.12964515869956109)
    cdef double q1 = cubic(t, t2, -0.11927366356852191, 0.06830802744988783,
                           -0.02377051292581604, 0.002529390452772739)
    cdef double q2 = cubic(t, t2, 0.0018886770740267188, -0.0007798233322364825,
                           -0.00010510828672116821, 0.00012506553610247822)
    cdef double q3 = cubic(t, t2, 4.825581532780314e-06, -2.002220059591204e-05,
                           -5.412895409163673e-07, 3.3588357612129855e-06)
    cdef double q4 = cubic(t, t2, 1.7009590289499836e-07, -5.152179170271155e-07,
                           -2.7053982350151015e-08, 4.944899965435571e-08)
    return 1.2533141373155003 * (y + 3) * both * ((q0 + t4 * q1) + t4 * t4 * (q2 + t4 * (q3 + t4 * q4)))


cdef inline double normal_deviate(double tail) noexcept nogil:
    """The x >= 0 beyond which lies this tail, to 1e-11, for a tail from 1e-31 to a half.

    The fit is to x / (s + 1), with s = sqrt(-2 log tail) and t a straight line in 1 / (s + 1).
    """
    cdef double s = sqrt(-2 * lane_log(max(tail, 1e-31))) + 1
    cdef double t = 1.4023824291681364 - 5.2309715791857725 / s
    cdef double t2 = t * t
    cdef double t4 = t2 * t2
    cdef double q0 = cubic(t, t2, 0.5297653200665117, 0.4499215788277335,
                           -0.07716725180565838, 0.0008309365585104831)
    cdef double q1 = cubic(t, t2, -0.0018454954590693135, -0.0001336752595453548,
                           -0.00016328862419535405, -4.97505160705431e-05)
    cdef double q2 = cubic(t, t2, -2.793941090082884e-05, -1.2070499307329687e-05,
                           -7.189880432976665e-06, -3.761012202209399e-06)
    cdef double q3 = cubic(t, t2, 5.27421583759573e-08, 1.731587772369417e-07,
                           -2.843089989958737e-06, -1.7619997966747303e-06)
    cdef double q4 = cubic(t, t2, 1.4658778201390252e-06, 9.309013352617145e-07,
                           -6.143058926051199e-07, -3.8404936600886116e-07)
    return s * ((q0 + t4 * q1) + t4 * t4 * (q2 + t4 * (q3 + t4 * q4)))
