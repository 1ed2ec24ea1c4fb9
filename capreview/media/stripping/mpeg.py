"""MPEG's transport and program streams: every packet but those of footage and sound is padding."""

from collections.abc import Iterator

import numpy as np

from capreview.media.stripping.parts import Data, KeptStreams, Span, blank, checksum, number

PACKET, SYNC, NO_PID = 188, 0x47, 0x1FFF
_NULL_HEADER = b"\x47\x1f\xff\x10"
_START, PACK, SYSTEM, PRIVATE, PADDING, END = b"\0\0\1", 0xBA, 0xBB, 0xBD, 0xBE, 0xB9


def strip_transport(data: Data, kept: KeptStreams) -> int:
    """Blank a transport stream's tags in place. Returns the length to keep."""
    first, step = _grid(data)
    blank(data, 0, first - (4 if step == 192 else 0))
    starts = np.arange(first, len(data) - 3, step)
    raw = np.frombuffer(data, np.uint8)
    starts = starts[np.logical_and.accumulate(raw[starts] == SYNC)]
    pids = (raw[starts + 1].astype(int) << 8 | raw[starts + 2]) & NO_PID
    tables, clocks = set[int](), set[int]()
    for at in starts[pids == 0].tolist():
        section, end = _section(data, at)
        tables.update(
            number(data, n + 2, 2) & NO_PID
            for n in range(section + 8, end - 4, 4)
            if number(data, n, 2)
        )
    rewritten: dict[bytes, bytes] = {}
    for at in starts[np.isin(pids, list(tables))].tolist():
        section, end = _section(data, at)
        if data[section : section + 1] == b"\2" and section < end <= at + PACKET:
            if (table := bytes(data[section:end])) not in rewritten:
                rewritten[table] = _program_table(table, kept)
            clocks.add(number(table, 8, 2) & NO_PID)
            blank(data, section, at + PACKET, rewritten[table], b"\xff")
    for at in starts[~np.isin(pids, [0, *tables, *kept.ids])].tolist():
        if number(data, at + 1, 2) & NO_PID in clocks - {NO_PID}:
            blank(data, _payload(data, at), at + PACKET, fill=b"\xff")
        else:
            blank(data, at, at + PACKET, _NULL_HEADER, b"\xff")
    return min(len(data), int(starts[-1]) + (PACKET if step == 192 else step))


def transport_ending(body: memoryview, mark: bytes) -> bytes:
    """A null packet that holds the mark."""
    if not mark:
        return b""
    first, step = _grid(body)
    packet = _NULL_HEADER + mark.rjust(PACKET - 4, b"\xff")
    return bytes((first - len(body)) % step) + packet + bytes(16 if step == 204 else 0)


def payloads(data: Data, at: int) -> Iterator[Span]:
    """Where one stream's bytes lie in a transport stream, from the packet at this offset on."""
    first, step = _grid(data)
    at += (first - at) % step
    pid = number(data, at + 1, 2) & NO_PID
    for packet in range(at, len(data) - PACKET + 1, step):
        if number(data, packet + 1, 2) & NO_PID == pid:
            yield _payload(data, packet), packet + PACKET


def _grid(data: Data | memoryview) -> tuple[int, int]:
    """Where the first packet starts, and how far apart the packets are."""
    for first in range(min(len(data), 4096)):
        for step in (PACKET, 192, 204):
            if set(data[first : first + 12 * step : step]) == {SYNC}:
                return first, step
    raise ValueError("no packets")


def _payload(data: Data, at: int) -> int:
    has_adaptation = data[at + 3] & 0x20
    return min(at + PACKET, at + 5 + data[at + 4]) if has_adaptation else at + 4


def _section(data: Data, at: int) -> Span:
    """The table that starts in this packet. The span is empty if none does."""
    if not data[at + 1] & 0x40 or at + PACKET > len(data):
        return at, at
    start = _payload(data, at) + 1 + number(data, _payload(data, at), 1)
    return start, start + 3 + (number(data, start + 1, 2) & 0xFFF)


def _program_table(table: bytes, kept: KeptStreams) -> bytes:
    """The table with only the streams that are kept."""
    at = 12 + (number(table, 10, 2) & 0xFFF)
    new = bytearray(table[:at])
    while at < len(table) - 4:
        end = at + 5 + (number(table, at + 3, 2) & 0xFFF)
        if number(table, at + 1, 2) & NO_PID in kept.ids:
            new += table[at:end]
        at = end
    new[1:3] = (0xB000 | len(new) + 1).to_bytes(2)
    return bytes(new) + checksum(new, 0xFFFFFFFF).to_bytes(4)


def strip_program(data: Data, kept: KeptStreams) -> int:
    """Blank a program stream's tags in place. Returns the length to keep."""
    end = at = 0
    while (at := data.find(_START, at)) >= 0 and at + 4 <= len(data):
        if (kind := data[at + 3]) < END:
            at += 3
            continue
        blank(data, end, at)
        if kind == END:
            end = at + 4
        elif kind == PACK:
            is_mpeg_2 = number(data, at + 4, 1) >> 6 == 1
            end = at + (14 + (number(data, at + 13, 1) & 7) if is_mpeg_2 else 12)
        else:
            end = at + 6 + number(data, at + 4, 2)
            own = number(data, at + 9 + number(data, at + 8, 1), 1)
            is_sound = kind == PRIVATE and not 0x20 <= own < 0x40  # Those are subtitles.
            if not (is_sound or kind in (SYSTEM, 0xBC) or 0x100 | kind in kept.ids):
                data[at + 3] = PADDING
                blank(data, at + 6, end, fill=b"\xff")
        at = end
    return min(end, len(data))


def program_ending(body: memoryview, mark: bytes) -> bytes:
    """A packet of padding that holds the mark."""
    return _START + bytes([PADDING]) + len(mark).to_bytes(2) + mark if mark else b""
