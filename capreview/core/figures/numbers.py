"""Figures as they are written in a report."""

from decimal import Decimal
from typing import Protocol

from capreview.core.figures.rates import Interval, Number, Share, Unavailable

MISSING = "–"


class Estimate(Protocol):
    """A share with an interval, however it was arrived at."""

    @property
    def rate(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


def percent(value: Share | Estimate | float, digits: int = 1) -> str:
    """A share as `12.5%`, or a dash if it is unavailable."""
    if isinstance(value, Unavailable):
        return MISSING
    return f"{value if isinstance(value, float | int) else value.rate:.{digits}%}"


def span(value: Share | Estimate | Interval) -> str:
    """An interval, in points."""
    return f"{100 * value.low:.1f} to {100 * value.high:.1f}".replace("-", "−") if value else ""


def of(value: Share) -> str:
    """A share's counts as `3 of 24`, or nothing if it is unavailable."""
    return f"{value.k:,} of {value.n:,}" if value else ""


def points(gap: float, signed: bool = False) -> str:
    """A difference between two shares, in percentage points."""
    return f"{100 * gap:{'+' if signed and gap else ''}.1f}".replace("-", "−")


def decimal(value: Number, interval: Interval | Unavailable | None = None, digits: int = 2) -> str:
    """A number as `0.71`, or with its interval as `0.71 (0.62 to 0.80)`."""
    if isinstance(value, Unavailable):
        return MISSING
    reach = f" ({interval.low:.{digits}f} to {interval.high:.{digits}f})" if interval else ""
    return f"{value:.{digits}f}{reach}".replace("-", "−")


def money(price: Number, currency: str = "") -> str:
    """A price to three figures, and with no exponent."""
    if isinstance(price, Unavailable):
        return MISSING
    return _in_currency(f"{Decimal(f'{price:.3g}'):,f}", currency)


def price_of_a_thousand(price: Number, currency: str = "") -> str:
    """What 1,000 clips cost, from the price of one: `$4.10`, `4.10 EUR` or `under $0.01`."""
    if isinstance(price, Unavailable):
        return MISSING
    total = 1000 * price
    if 0 < total < 0.005:
        return f"under {price_of_a_thousand(0.00001, currency)}"
    return _in_currency(f"{total:,.{2 if total < 1000 else 0}f}", currency)


def _in_currency(amount: str, currency: str) -> str:
    return f"{amount} {currency}" if currency[-1:].isalpha() else f"{currency}{amount}"


def seconds(latency: Number) -> str:
    """A length of time as `2.5 s` or `under 0.1 s`."""
    if isinstance(latency, Unavailable):
        return MISSING
    return "under 0.1 s" if latency < 0.1 else f"{money(round(latency, 1))} s"


def tokens(mean: Number) -> str:
    """A mean number of tokens, to the nearest one."""
    return MISSING if isinstance(mean, Unavailable) else f"{mean:,.0f}"


def chance(p: Number) -> str:
    """A p value, to two figures."""
    if isinstance(p, Unavailable):
        return MISSING
    return "< 0.0001" if p < 0.0001 else f"{p:.2f}" if p >= 0.1 else f"{p:.2g}"


def with_p(p: Number) -> str:
    """A p value for a sentence: `p = 0.03` or `p < 0.0001`."""
    return f"p {chance(p)}" if chance(p).startswith("<") else f"p = {chance(p)}"
