"""Student's t distribution, for figures that cannot wait for SciPy to load."""

import math

MOST_TERMS = 10_000


def t_below(freedom: float, t: float) -> float:
    """The chance of a value under `t`, with these degrees of freedom."""
    if math.isnan(t) or math.isnan(freedom):
        return math.nan
    tail = _incomplete_beta(freedom / 2, 0.5, freedom / (freedom + t * t)) / 2
    return tail if t < 0 else 1 - tail


def _incomplete_beta(a: float, b: float, x: float) -> float:
    """The regularised function, by the continued fraction of DLMF 8.17.22 and Lentz's method."""
    if x in (0, 1):
        return x
    if x > (a + 1) / (a + b + 2):
        return 1 - _incomplete_beta(b, a, 1 - x)
    fraction, above, below = 1.0, 1.0, 0.0
    for term in range(1, MOST_TERMS):
        m = term // 2
        d = (
            x
            * (-(a + m) * (a + b + m) if term % 2 else m * (b - m))
            / ((a + term - 1) * (a + term))
        )
        above, below = 1 + d / above, 1 / (1 + d * below)
        fraction *= above * below
        if abs(above * below - 1) < 1e-15:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / (a * fraction)
