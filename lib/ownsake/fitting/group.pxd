cdef class GroupLikelihood:
    cdef readonly Py_ssize_t people
    cdef readonly Py_ssize_t width
    cdef readonly Py_ssize_t stride

    cdef double total(self, const double* inputs, double* gradient) noexcept nogil
