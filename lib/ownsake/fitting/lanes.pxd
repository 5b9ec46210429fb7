# Vector maths for kernels. A kernel scores LANES parameter sets at once in fixed-width loops, which the C
# compiler turns into vector instructions as long as they hold no library call. Hence our own exp and log.
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

cdef enum:
    LANES = 8


cdef inline uint64_t bits_of(double x) noexcept nogil:
    cdef uint64_t bits = 0
    memcpy(&bits, &x, 8)
    return bits


cdef inline double from_bits(uint64_t bits) noexcept nogil:
    cdef double x = 0
    memcpy(&x, &bits, 8)
    return x


cdef inline double lane_exp(double x) noexcept nogil:
    """exp(x) to about one part in 1e15, with x held within ±700."""
    x = min(max(x, -700.0), 700.0)
    # Adding 1.5 * 2**52 rounds x / log(2) to a whole number n, and leaves n in the low bits.
    cdef double rounded = x * 1.4426950408889634 + 6755399441055744.0
    cdef double n = rounded - 6755399441055744.0
    cdef double r = (x - n * 0.6931471803691238) - n * 1.9082149292705877e-10
    cdef double r2 = r * r
    cdef double r4 = r2 * r2
    # The Taylor series, in three groups that the processor can work on side by side.
    cdef double low = (1 / 2. + r * (1 / 6.)) + r2 * (1 / 24. + r * (1 / 120.))
    cdef double middle = (1 / 720. + r * (1 / 5040.)) + r2 * (1 / 40320. + r * (1 / 362880.))
    cdef double high = (1 / 3628800. + r * (1 / 39916800.)) + r2 * (1 / 479001600.)
    return from_bits(bits_of(1 + (r + r2 * (low + r4 * (middle + r4 * high)))) + (bits_of(rounded) << 52))


cdef inline double lane_log(double x) noexcept nogil:
    """log(x) for a positive, normal x."""
    # Split x into 2**n * m with m between sqrt(1/2) and sqrt(2); then log(m) = 2 atanh((m - 1) / (m + 1)).
    cdef uint64_t root_half = 0x3FE6A09E667F3BCDULL
    cdef uint64_t shifted = bits_of(x) + (0x3FF0000000000000ULL - root_half)
    cdef double n = from_bits((shifted >> 52) | 0x4330000000000000ULL) - 4503599627371519.0
    cdef double m = from_bits((shifted & 0x000FFFFFFFFFFFFFULL) + root_half)
    cdef double s = (m - 1) / (m + 1)
    cdef double z = s * s
    cdef double z2 = z * z
    cdef double low = (1 + z * (1 / 3.)) + z2 * (1 / 5. + z * (1 / 7.))
    cdef double high = (1 / 9. + z * (1 / 11.)) + z2 * ((1 / 13. + z * (1 / 15.)) + z2 * (1 / 17.))
    return n * 0.6931471805599453 + 2 * s * (low + z2 * z2 * high)
