"""Power iteration, which all three of the paper's graphs are ranked by."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from engine.summaries.thresholds import Thresholds

Floats = NDArray[np.float64]

SIGNIFICANT_BITS = 30  # scores that agree this far are tied, whatever order their sums were taken in


def settle(step: Callable[[Floats], Floats], start: Floats, tolerance: float) -> Floats:
    """Repeat a contracting `step` until the scores change by less than `tolerance` in all."""
    scores = start
    while np.abs((following := step(scores)) - scores).sum() >= tolerance:
        scores = following
    fraction, exponent = np.frexp(following)
    rounded: Floats = np.ldexp(np.round(fraction * 2**SIGNIFICANT_BITS), exponent - SIGNIFICANT_BITS)
    return rounded


def pagerank(edges: Floats, thresholds: Thresholds) -> list[float]:
    """`(1 − d)/N + d · Σ score(j)/degree(j)` over each node's neighbours: equations 8 and 10."""
    if not (size := len(edges)):
        return []
    damping, degrees = thresholds.damping, np.maximum(edges.sum(axis=1), 1)

    def step(scores: Floats) -> Floats:
        received: Floats = np.einsum("i,ij", scores / degrees, edges)  # `@` would wake a thread for each core
        return (1 - damping) / size + damping * received

    return list(map(float, settle(step, np.full(size, 1 / size), thresholds.tolerance)))
