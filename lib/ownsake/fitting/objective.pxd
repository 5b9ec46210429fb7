cdef enum:
    MOST_PARAMETERS = 12

cdef class Objective:
    cdef readonly Py_ssize_t people
    cdef readonly Py_ssize_t width

    cdef void score(self, Py_ssize_t person, const double* parameters, double* loss,
                    double* gradient) noexcept nogil
