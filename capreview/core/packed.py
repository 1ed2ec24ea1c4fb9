"""A long list that goes to another process without being unpickled whole."""

import pickle
from collections.abc import Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


class Packed(Sequence[Item]):
    """A long list for another process, which unpacks only the items that it looks at."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._pickles = list(map(pickle.dumps, items))

    def at(self, places: Iterable[int]) -> "Packed[Item]":
        """The items in these places, still packed."""
        some: Packed[Item] = Packed()
        some._pickles = [self._pickles[place] for place in places]
        return some

    def __len__(self) -> int:
        return len(self._pickles)

    def __getitem__(self, place: int) -> Item:  # type: ignore[override]
        item: Item = pickle.loads(self._pickles[place])
        return item
