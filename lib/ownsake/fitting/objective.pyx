"""What a kernel offers the optimiser: each person's loss and its gradient, LANES points at a time."""

import numpy as np

from ownsake.fitting.lanes cimport LANES


cdef class Objective:
    """A negative log likelihood for each of `people`, over `width` parameters."""

    def __init__(self, Py_ssize_t people, Py_ssize_t width):
        if not 0 < width <= MOST_PARAMETERS:
            raise ValueError(f"A kernel takes from 1 to {MOST_PARAMETERS} parameters, not {width}.")
        self.people, self.width = people, width

    cdef void score(self, Py_ssize_t person, const double* parameters, double* loss,
                    double* gradient) noexcept nogil:
        """Fill loss[LANES] and gradient[width][LANES] from parameters[width][LANES].

        Threads share the objective, so this may write to nothing else.
        """

    def evaluate(self, const double[:, :, :] points):
        """The loss [person, point] and gradient [person, point, parameter] at each person's points."""
        if points.shape[0] != self.people or points.shape[2] != self.width:
            raise ValueError(f"Expected points of shape ({self.people}, any, {self.width}).")
        cdef Py_ssize_t count = points.shape[1], person, batch, first, lane, p
        losses, gradients = np.empty((self.people, count)), np.empty((self.people, count, self.width))
        cdef double[:, ::1] loss_out = losses
        cdef double[:, :, ::1] gradient_out = gradients
        cdef double parameters[MOST_PARAMETERS][LANES]
        cdef double gradient[MOST_PARAMETERS][LANES]
        cdef double loss[LANES]
        with nogil:
            for person in range(self.people):
                for batch in range((count + LANES - 1) // LANES):
                    first = batch * LANES
                    for p in range(self.width):
                        for lane in range(LANES):
                            parameters[p][lane] = points[person, min(first + lane, count - 1), p]
                    self.score(person, &parameters[0][0], loss, &gradient[0][0])
                    for lane in range(min(<Py_ssize_t>LANES, count - first)):
                        loss_out[person, first + lane] = loss[lane]
                        for p in range(self.width):
                            gradient_out[person, first + lane, p] = gradient[p][lane]
        return losses, gradients
