"""How the background moved between two pictures.

One corner is tracked in each cell of a grid, and the movement is fitted by RANSAC. Half of the
points must agree.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

CELL, FAINTEST_CORNER = 20, 4e-5
FEWEST_POINTS, MAJORITY = 10, 0.5
LEAST_SPREAD_MOVING, LEAST_SPREAD_STILL = 0.33, 0.15
"""The share of the frame that the agreeing points must span. A passing car spans less."""
AGREES, STILL = 0.5, 0.25
"""How far a point may stray and still agree, or still count as at rest, in pixels."""


class Displacement(NamedTuple):
    """How far the picture's centre moved, in widths of its longer side, and the log of its zoom."""

    x: float
    y: float
    zoom: float


def shift_between(before: MatLike, after: MatLike) -> Displacement | None:
    """How the background moved between two pictures. None with too little texture or agreement."""
    points = _corners(before)
    if len(points) < FEWEST_POINTS:
        return None
    # A change of exposure would otherwise be tracked as movement.
    after = cv2.add(
        after,
        np.array(
            [float(np.median(cv2.subtract(before[::4, ::4], after[::4, ::4], dtype=cv2.CV_16S)))]
        ),
    )
    criteria = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 0.02)
    moved, tracked, _ = cv2.calcOpticalFlowPyrLK(
        before, after, points, points.copy(), winSize=(13, 13), maxLevel=3, criteria=criteria
    )
    height, width = before.shape[:2]
    centre, kept = np.array([width / 2, height / 2], np.float32), tracked.ravel() == 1
    old, new = points[kept] - centre, moved[kept] - centre
    if len(old) < FEWEST_POINTS:
        return None

    def spread(chosen: NDArray[np.bool_]) -> float:
        enough = chosen.sum() >= FEWEST_POINTS
        return cv2.contourArea(cv2.convexHull(old[chosen])) / (width * height) if enough else 0

    steps = np.hypot(*(new - old).T)
    tolerance = AGREES + 0.12 * float(np.median(steps))
    fit, inliers = cv2.estimateAffinePartial2D(
        old, new, ransacReprojThreshold=tolerance, maxIters=200
    )
    agreeing, still = inliers.ravel() == 1 if fit is not None else steps < 0, steps < STILL
    if agreeing.sum() >= MAJORITY * len(points) and spread(agreeing) >= LEAST_SPREAD_MOVING:
        side = max(width, height)
        return Displacement(
            fit[0, 2] / side, fit[1, 2] / side, math.log(max(1e-6, math.hypot(*fit[:, 0])))
        )
    return (
        Displacement(0, 0, 0)
        if still.mean() > 0.3 and spread(still) >= LEAST_SPREAD_STILL
        else None
    )


def _corners(picture: MatLike) -> NDArray[np.float32]:
    """The best corner in each cell of a grid, so that a busy object gets no extra votes."""
    strength = cv2.cornerMinEigenVal(picture, 5)
    down, across = ((side - 8) // CELL for side in picture.shape[:2])
    if min(down, across) < 1:
        return np.empty((0, 2), np.float32)
    top, left = (picture.shape[0] - down * CELL) // 2, (picture.shape[1] - across * CELL) // 2
    inner = strength[top : top + down * CELL, left : left + across * CELL]
    cells = inner.reshape(down, CELL, across, CELL).swapaxes(1, 2).reshape(down, across, -1)
    best, (rows, columns) = cells.argmax(axis=2), np.indices((down, across))
    x, y = left + columns * CELL + best % CELL, top + rows * CELL + best // CELL
    return np.asarray(np.stack([x, y], axis=2)[cells.max(axis=2) > FAINTEST_CORNER], np.float32)
