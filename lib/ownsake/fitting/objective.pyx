"""What a kernel offers the optimiser: each person's loss and its gradient, LANES points at a time."""

import numpy as np

from libc.math cimport INFINITY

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
        cdef double gradient[MOST_PARAMETERS][LANES]
        cdef double loss[LANES]
        with nogil:
            for person in range(self.people):
                for batch in range((count + LANES - 1) // LANES):
                    first = batch * LANES
                    score_points(self, person, points, person, first, loss, &gradient[0][0])
                    for lane in range(min(<Py_ssize_t>LANES, count - first)):
                        loss_out[person, first + lane] = loss[lane]
                        for p in range(self.width):
                            gradient_out[person, first + lane, p] = gradient[p][lane]
        return losses, gradients

    def best_of_each(self, const double[:, :, :] groups):
        """From points [group, member, parameter], the member [person, group] with each person's least loss."""
        if groups.shape[1] == 0 or groups.shape[2] != self.width:
            raise ValueError(f"Expected groups of shape (any, at least 1, {self.width}).")
        cdef Py_ssize_t size = groups.shape[1], person, group, batch, lane
        chosen = np.zeros((self.people, groups.shape[0]), np.intp)
        cdef Py_ssize_t[:, ::1] chosen_out = chosen
        cdef double gradient[MOST_PARAMETERS][LANES]
        cdef double loss[LANES]
        cdef double least
        with nogil:
            for person in range(self.people):
                for group in range(groups.shape[0]):
                    least = INFINITY
                    for batch in range((size + LANES - 1) // LANES):
                        score_points(self, person, groups, group, batch * LANES, loss, &gradient[0][0])
                        for lane in range(min(<Py_ssize_t>LANES, size - batch * LANES)):
                            if loss[lane] < least:
                                least, chosen_out[person, group] = loss[lane], batch * LANES + lane
        return chosen


cdef inline void score_points(Objective objective, Py_ssize_t person, const double[:, :, :] points,
                              Py_ssize_t row, Py_ssize_t first, double* loss, double* gradient) noexcept nogil:
    """Score points[row, first:], as many as there are lanes. Spare lanes repeat the last."""
    cdef double parameters[MOST_PARAMETERS][LANES]
    cdef Py_ssize_t p, lane
    for lane in range(LANES):
        for p in range(objective.width):
            parameters[p][lane] = points[row, min(first + lane, points.shape[1] - 1), p]
    objective.score(person, &parameters[0][0], loss, gradient)
