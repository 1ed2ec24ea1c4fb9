"""Bytes in memory that are read as a file, without being copied."""

import io
from typing import Any


class Pieces:
    """Runs of bytes that read as one file. Any number of threads may open that file."""

    def __init__(self, *pieces: bytes | memoryview) -> None:
        self._pieces = [memoryview(piece) for piece in pieces]
        self.size = sum(map(len, self._pieces))

    def open(self) -> io.BufferedReader:
        """A file with a position of its own, and no name."""
        return io.BufferedReader(_PieceReader(self._pieces, self.size))


class _PieceReader(io.RawIOBase):
    def __init__(self, pieces: list[memoryview], size: int) -> None:
        self._pieces, self._size, self._at = pieces, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._at = max(0, offset + (0, self._at, self._size)[whence])
        return self._at

    def readinto(self, buffer: Any) -> int:
        at = self._at
        for piece in self._pieces:
            if at < len(piece):
                size = min(len(buffer), len(piece) - at)
                buffer[:size] = piece[at : at + size]
                self._at += size
                return size
            at -= len(piece)
        return 0
