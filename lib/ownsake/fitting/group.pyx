"""What a kernel offers the sampler: the whole group's log likelihood, and its gradient."""

import numpy as np

from ownsake.fitting.lanes cimport LANES


cdef class GroupLikelihood:
    """A log likelihood of `people`, each with `width` inputs. Subclasses also define `pointwise`."""

    def __init__(self, Py_ssize_t people, Py_ssize_t width):
        if people < 1:
            raise ValueError("A likelihood needs at least one person.")
        self.people, self.width, self.stride = people, width, (people + LANES - 1) // LANES * LANES

    cdef double total(self, const double* inputs, double* gradient) noexcept nogil:
        """From inputs[width][stride], fill gradient[width][stride]. Places past `people` hold any valid value.

        Chains share the likelihood, so this may write to nothing else.
        """
        return 0

    def evaluate(self, points):
        """The total, and its gradient, at points [person, input]."""
        points = self.checked(points)
        if len(points) != self.people:
            raise ValueError(f"Expected a point for each of {self.people} people.")
        gradients = np.zeros((self.width, self.stride))
        cdef double[:, ::1] gradient = gradients
        cdef double[:, ::1] inputs = np.pad(points, [(0, self.stride - self.people), (0, 0)], "edge").T.copy()
        return self.total(&inputs[0, 0], &gradient[0, 0]), gradients.T[:self.people]

    def checked(self, points, Py_ssize_t person=0):
        points = np.ascontiguousarray(points, float)
        if points.ndim != 2 or points.shape[1] != self.width or not 0 <= person < self.people:
            raise ValueError(f"Expected rows of {self.width} inputs, for a person below {self.people}.")
        return points
