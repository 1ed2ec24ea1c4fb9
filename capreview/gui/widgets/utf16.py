"""Places in a text, between Python's count and Qt's."""


def to_qt(text: str, place: int) -> int:
    """A place in a Python string as Qt counts it: in UTF-16, where an emoji is two."""
    return place if text.isascii() else len(text[:place].encode("utf-16-le", "surrogatepass")) // 2


def from_qt(text: str, place: int) -> int:
    """A place in UTF-16, as Qt counts, as a place in a Python string."""
    if text.isascii():
        return place
    units = text.encode("utf-16-le", "surrogatepass")[: 2 * place]
    return len(units.decode("utf-16-le", "surrogatepass"))
