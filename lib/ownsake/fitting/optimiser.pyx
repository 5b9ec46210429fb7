"""Minimise each person's loss from many starts, within bounds.

Every lane of the kernel runs its own quasi-Newton descent, and takes the next start when it finishes. The
method is BFGS with Powell's damping, an active set for the bounds, and a backtracking line search (Nocedal
and Wright, Numerical Optimization, 2006, sections 3.1 and 18.3). A parameter x is searched as
asinh(x / knee), which crosses zero and spans orders of magnitude alike.
"""

import numpy as np

from libc.math cimport INFINITY, asinh, exp, fabs
from libc.stdint cimport int64_t, uint8_t

from ownsake.fitting.lanes cimport LANES
from ownsake.fitting.objective cimport MOST_PARAMETERS, Objective

cdef enum:
    MOST_EVALUATIONS = 1000

cdef double FLAT_ENOUGH = 1e-3  # a descent has converged if no slope on the search scale is steeper
cdef double LONGEST_STEP = 2
cdef double TIE = 1e-9  # losses this close are equal, and the earlier start is kept

ctypedef struct Space:  # the free parameters, on the search scale
    double flat  # a descent ends when no slope is steeper
    Py_ssize_t size
    Py_ssize_t slot[MOST_PARAMETERS]
    double lower[MOST_PARAMETERS]
    double upper[MOST_PARAMETERS]
    double knee[MOST_PARAMETERS]

ctypedef struct Descent:
    Py_ssize_t start  # -1 in an idle lane
    Py_ssize_t evaluations
    bint informed  # whether `curvature` has been updated since it was reset
    double loss
    double steepest
    double step
    double point[MOST_PARAMETERS]
    double slope[MOST_PARAMETERS]
    double direction[MOST_PARAMETERS]
    double trial[MOST_PARAMETERS]
    double stretch[MOST_PARAMETERS]  # d parameter / d search scale, at `trial`
    double curvature[MOST_PARAMETERS][MOST_PARAMETERS]


cdef inline double clip(double x, double low, double high) noexcept nogil:
    return min(max(x, low), high)


cdef inline double from_search_scale(double searched, double knee, double* stretch) noexcept nogil:
    cdef double up = exp(searched)
    cdef double down = 1 / up
    stretch[0] = knee * (up + down) / 2
    # Near zero the difference of exponentials loses its digits, and the series does not.
    return knee * (searched + searched * searched * searched / 6 if fabs(searched) < 1e-3 else (up - down) / 2)


cdef inline void reset_curvature(Descent* d, Py_ssize_t size) noexcept nogil:
    """Forget the curvature, so that the next step is one unit straight downhill."""
    cdef Py_ssize_t i, j
    for i in range(size):
        for j in range(size):
            d.curvature[i][j] = d.steepest if i == j else 0
    d.informed = False


cdef inline void update_curvature(Descent* d, Py_ssize_t size, const double* slope) noexcept nogil:
    cdef double expected[MOST_PARAMETERS]
    cdef double observed[MOST_PARAMETERS]
    cdef double expected_along = 0, observed_along = 0, trust
    cdef Py_ssize_t i, j
    for i in range(size):
        observed[i] = slope[i] - d.slope[i]
        expected[i] = 0
        for j in range(size):
            expected[i] += d.curvature[i][j] * (d.trial[j] - d.point[j])
        expected_along += expected[i] * (d.trial[i] - d.point[i])
        observed_along += observed[i] * (d.trial[i] - d.point[i])
    if not expected_along > 0:
        return
    if observed_along < 0.2 * expected_along:  # damping keeps the matrix positive definite
        trust = 0.8 * expected_along / (expected_along - observed_along)
        for i in range(size):
            observed[i] = trust * observed[i] + (1 - trust) * expected[i]
        observed_along = 0.2 * expected_along
    observed_along, expected_along = 1 / observed_along, 1 / expected_along
    for i in range(size):
        for j in range(size):
            d.curvature[i][j] += (observed[i] * observed[j] * observed_along
                                  - expected[i] * expected[j] * expected_along)
    d.informed = True


cdef inline bint solve_direction(Descent* d, Py_ssize_t size, const bint* held) noexcept nogil:
    """The Newton direction in the parameters that are not held; false if the curvature has degenerated."""
    cdef double matrix[MOST_PARAMETERS][MOST_PARAMETERS]
    cdef double factor
    cdef Py_ssize_t i, j, k
    for i in range(size):
        d.direction[i] = 0 if held[i] else -d.slope[i]
        for j in range(size):
            matrix[i][j] = (i == j) if held[i] or held[j] else d.curvature[i][j]
    for i in range(size):
        if not matrix[i][i] > 0:
            return False
        matrix[i][i] = 1 / matrix[i][i]
        for j in range(i + 1, size):
            factor = matrix[i][j] * matrix[i][i]
            d.direction[j] -= factor * d.direction[i]
            for k in range(j, size):
                matrix[j][k] -= factor * matrix[i][k]
    for i in range(size - 1, -1, -1):
        for j in range(i + 1, size):
            d.direction[i] -= matrix[i][j] * d.direction[j]
        d.direction[i] *= matrix[i][i]
    return True


cdef inline bint leaves_bounds(const Descent* d, const Space* space, Py_ssize_t i, double heading) noexcept nogil:
    return (heading < 0 and d.point[i] <= space.lower[i]) or (heading > 0 and d.point[i] >= space.upper[i])


cdef inline void aim(Descent* d, const Space* space) noexcept nogil:
    """Choose a direction, and a first step that goes no further than the nearest bound."""
    cdef bint held[MOST_PARAMETERS]
    cdef bint settled = False
    cdef double room
    cdef Py_ssize_t i
    while not settled:
        settled = True
        for i in range(space.size):
            held[i] = leaves_bounds(d, space, i, -d.slope[i])
        if solve_direction(d, space.size, held):
            for i in range(space.size):
                if leaves_bounds(d, space, i, d.direction[i]):
                    settled = False
        else:
            settled = False
        if not settled:  # straight downhill never leaves the bounds, so this happens at most once
            reset_curvature(d, space.size)
    d.step = 1
    for i in range(space.size):
        room = min(space.upper[i] - d.point[i] if d.direction[i] > 0 else d.point[i] - space.lower[i],
                   LONGEST_STEP)
        if d.step * fabs(d.direction[i]) > room:
            d.step = (room + 1e-12) / fabs(d.direction[i])  # the excess is clipped, to land on the bound


cdef inline bint advance(Descent* d, const Space* space, double loss, const double* slope) noexcept nogil:
    """Take in the loss at `trial` and set the next trial. False once the descent is over."""
    cdef double promised = 0, total = loss
    cdef Py_ssize_t i
    d.evaluations += 1
    for i in range(space.size):
        total += slope[i]
        promised -= d.slope[i] * d.direction[i] * d.step
    if not fabs(total) < INFINITY:
        loss = INFINITY
    if loss < d.loss - 1e-4 * promised or (promised < 1e-9 and loss <= d.loss and d.step < 1e-3
                                           and loss < INFINITY and reaches_bound(d, space)):
        if d.evaluations > 1:
            update_curvature(d, space.size, slope)
        d.loss, d.steepest = loss, 0
        for i in range(space.size):
            d.point[i], d.slope[i] = d.trial[i], slope[i]
            if not leaves_bounds(d, space, i, -slope[i]):
                d.steepest = max(d.steepest, fabs(slope[i]))
        if d.steepest < space.flat:
            return False
        if d.evaluations == 1:
            reset_curvature(d, space.size)
        aim(d, space)
    elif promised > 1e-14 * (1 + fabs(d.loss)):
        d.step *= clip(0.5 * promised / (loss - d.loss + promised), 0.1, 0.5)  # the parabola's lowest point
    elif d.informed and d.steepest > FLAT_ENOUGH:
        reset_curvature(d, space.size)
        aim(d, space)
    else:
        return False
    for i in range(space.size):
        d.trial[i] = clip(d.point[i] + d.step * d.direction[i], space.lower[i], space.upper[i])
    return d.evaluations < MOST_EVALUATIONS


cdef inline bint reaches_bound(const Descent* d, const Space* space) noexcept nogil:
    """Whether `trial` arrives on a bound, which is progress even where the loss is the same."""
    cdef Py_ssize_t i
    for i in range(space.size):
        if d.trial[i] != d.point[i] and (d.trial[i] == space.lower[i] or d.trial[i] == space.upper[i]):
            return True
    return False


cdef inline void begin(Descent* d, const Space* space, Py_ssize_t start, const double[:, :, :] starts,
                       Py_ssize_t person) noexcept nogil:
    cdef Py_ssize_t i
    d.start, d.evaluations, d.informed = start, 0, False
    d.loss, d.steepest, d.step = INFINITY, INFINITY, 0
    for i in range(space.size):
        d.trial[i] = clip(asinh(starts[person, start, space.slot[i]] / space.knee[i]),
                          space.lower[i], space.upper[i])
        d.point[i], d.slope[i], d.direction[i] = d.trial[i], 0, 0


cdef void descend_all(Objective objective, const Space* space, Py_ssize_t person,
                      const double[:, :, :] starts, Descent* best) noexcept nogil:
    """Run every start of one person, and keep the best descent."""
    cdef Descent lanes[LANES]
    cdef double parameters[MOST_PARAMETERS][LANES]
    cdef double gradient[MOST_PARAMETERS][LANES]
    cdef double loss[LANES]
    cdef double slope[MOST_PARAMETERS]
    cdef Descent* d
    cdef Py_ssize_t begun = 0, finished = 0, lane, i
    begin(best, space, 0, starts, person)
    for lane in range(LANES):
        lanes[lane].start = -1
        for i in range(objective.width):
            parameters[i][lane] = starts[person, 0, i]
    while finished < starts.shape[1]:
        for lane in range(LANES):
            d = &lanes[lane]
            if d.start < 0 and begun < starts.shape[1]:
                begin(d, space, begun, starts, person)
                begun += 1
                for i in range(objective.width):
                    parameters[i][lane] = starts[person, d.start, i]
            if d.start >= 0:
                for i in range(space.size):
                    parameters[space.slot[i]][lane] = from_search_scale(d.trial[i], space.knee[i], &d.stretch[i])
        objective.score(person, &parameters[0][0], loss, &gradient[0][0])
        for lane in range(LANES):
            d = &lanes[lane]
            if d.start < 0:
                continue
            for i in range(space.size):
                slope[i] = gradient[space.slot[i]][lane] * d.stretch[i]
            if not advance(d, space, loss[lane], slope):
                if d.loss < best.loss + (TIE if d.start < best.start else -TIE):
                    best[0] = d[0]
                d.start = -1
                finished += 1


def minimise(Objective objective not None, const double[:, :, :] starts, const int64_t[::1] free,
             const double[:, ::1] bounds, const double[::1] knees, people=None, double flat=1e-6):
    """Each person's best point, its loss, and whether that descent converged.

    `starts` is [person, start, parameter]. The parameters listed in `free` are searched, each with a row of
    `bounds` and a knee; the others stay as each start has them. `people` is a range, by default everyone.
    A descent ends when no slope on the search scale is steeper than `flat`.
    """
    people = range(objective.people) if people is None else people
    cdef Py_ssize_t first = people.start, count = len(people), row, i
    if starts.shape[0] != objective.people or starts.shape[1] == 0 or starts.shape[2] != objective.width:
        raise ValueError(f"Expected starts of shape ({objective.people}, at least 1, {objective.width}).")
    if first < 0 or first + count > objective.people:
        raise ValueError(f"There are only {objective.people} people.")
    if len(set(free) & set(range(objective.width))) != free.shape[0]:
        raise ValueError(f"Free parameters must be distinct and below {objective.width}.")
    if bounds.shape[0] != free.shape[0] or bounds.shape[1] != 2 or knees.shape[0] != free.shape[0]:
        raise ValueError("Each free parameter needs two bounds and a knee.")

    cdef Space space
    space.size, space.flat = free.shape[0], flat
    for i in range(space.size):
        space.slot[i], space.knee[i] = free[i], knees[i]
        space.lower[i], space.upper[i] = asinh(bounds[i, 0] / knees[i]), asinh(bounds[i, 1] / knees[i])

    points, losses, converged = np.empty((count, objective.width)), np.empty(count), np.empty(count, bool)
    cdef double[:, ::1] point_out = points
    cdef double[::1] loss_out = losses
    cdef uint8_t[::1] converged_out = converged.view(np.uint8)
    cdef Descent best
    cdef double unused
    with nogil:
        for row in range(count):
            descend_all(objective, &space, first + row, starts, &best)
            for i in range(objective.width):
                point_out[row, i] = starts[first + row, best.start, i]
            for i in range(space.size):
                point_out[row, space.slot[i]] = (
                    bounds[i, 0] if best.point[i] <= space.lower[i] else
                    bounds[i, 1] if best.point[i] >= space.upper[i] else
                    from_search_scale(best.point[i], space.knee[i], &unused))
            loss_out[row] = best.loss
            converged_out[row] = best.steepest <= FLAT_ENOUGH
    return points, losses, converged
