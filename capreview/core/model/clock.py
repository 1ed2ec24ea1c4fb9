"""Times as people read them."""


def clock(ms: int) -> str:
    """`0:06.40`, with thousandths only when the time has them."""
    return precise_clock(ms).removesuffix("0")


def precise_clock(ms: int) -> str:
    """`0:06.400`, with hours only when they are needed."""
    minutes, rest = divmod(abs(ms), 60_000)
    lead = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else f"{minutes}"
    return f"{'-' if ms < 0 else ''}{lead}:{rest // 1000:02}.{rest % 1000:03}"


def seconds(ms: int) -> float:
    """Milliseconds as seconds."""
    return ms / 1000
