"""The demo's pictures, drawn with NumPy."""

import math
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from capreview.study.demo.story import BEAT, Balloons, Beat, Crossing, Pan

Image = NDArray[np.uint8]
Grid = NDArray[np.floating]
Colour = tuple[int, int, int]

WIDTH, HEIGHT, HORIZON, PAN = 640, 360, 250, 440
FRAME_RATE = 20
FRAMES_A_BEAT = FRAME_RATE * BEAT // 1000
PAINTS: dict[str, Colour] = {
    "red": (222, 52, 48),
    "blue": (36, 96, 224),
    "yellow": (252, 218, 40),
    "purple": (146, 66, 200),
    "orange": (250, 134, 24),
}
WHITE, DARK, WOOD = (248, 246, 240), (40, 42, 52), (112, 78, 52)


def frames(beat: Beat) -> Iterator[Image]:
    """Draw each frame of a beat in turn."""
    for frame in range(FRAMES_A_BEAT):
        if isinstance(beat, Crossing):
            image, along = _view(beat.place, 0), frame / (FRAMES_A_BEAT - 1)
            x = -70 + (WIDTH + 140) * (along if beat.rightward else 1 - along)
            (_car if beat.thing == "car" else _ball)(image, x, PAINTS[beat.colour])
            yield image
        elif isinstance(beat, Pan):
            yield _view(beat, (frame + 1) / FRAMES_A_BEAT)
        else:
            yield _balloons(beat, frame)


def _view(pan: Pan, along: float) -> Image:
    left = round(PAN * (along if pan.rightward else 1 - along))
    return _landscape(pan)[:, left : left + WIDTH].copy()


def _balloons(balloons: Balloons, frame: int) -> Image:
    image = _night().copy()
    for number in range(balloons.number):
        x = WIDTH * (number + 1) / (balloons.number + 1) + 6 * math.sin(frame / 6 + number)
        y = 270 - 4.6 * frame + 26 * (number % 2)
        _box(image, x, y + 56, 1, 26, WHITE)
        _disc(image, x, y, 30, PAINTS[balloons.colour])
        _disc(image, x - 10, y - 11, 5, WHITE)
    return image


@cache
def _landscape(pan: Pan) -> Image:
    meadow = pan.setting == "meadow"
    image = _sky(WIDTH + PAN, (112, 178, 240), (214, 236, 250) if meadow else (252, 226, 186))
    for number, x in enumerate(range(40, WIDTH + PAN, 190)):
        _disc(
            image,
            x,
            HORIZON + 110 + 14 * (number % 3),
            170,
            (126, 184, 140) if meadow else (222, 176, 124),
        )
        for dx, dy, radius in ((-24, 5, 15), (0, 0, 22), (25, 6, 14)):
            _disc(image, x + 50 + dx, 52 + 34 * (number % 2) + dy, radius, WHITE)
    image[HORIZON:] = (88, 160, 88) if meadow else (232, 198, 136)
    image[HORIZON + 30 : HORIZON + 76] = (92, 96, 108)
    for x in range(20, WIDTH + PAN, 70):
        _box(image, x, HORIZON + 53, 16, 2, WHITE)
    for x in range(6, WIDTH + PAN, 28):
        _box(image, x, HORIZON + 8, 2.5, 14, WHITE, 1)
    _box(image, (WIDTH + PAN) / 2, HORIZON + 5, (WIDTH + PAN) / 2, 1.5, WHITE)
    landmark = _house if pan.landmark == "house" else _windmill
    landmark(image, WIDTH + PAN - 220 if pan.rightward else 220)
    return image


@cache
def _night() -> Image:
    image = _sky(WIDTH, (14, 18, 52), (58, 60, 120))
    for x, y in np.random.default_rng(1).uniform((0, 0), (WIDTH, 280), (70, 2)):
        _disc(image, x, y, 1.2, WHITE)
    for x in range(0, WIDTH + 1, 160):
        _disc(image, x, HEIGHT + 90, 140, (20, 26, 44))
    return image


def _sky(width: int, top: Colour, bottom: Colour) -> Image:
    column = np.linspace(top, bottom, HEIGHT).astype(np.uint8)
    return np.repeat(column[:, None, :], width, axis=1)


def _car(image: Image, x: float, paint: Colour) -> None:
    _box(image, x, 268, 32, 18, paint, 12)
    _box(image, x, 265, 24, 9, (208, 232, 248), 5)
    _box(image, x, 289, 58, 14, paint, 9)
    for wheel in (x - 34, x + 34):
        _disc(image, wheel, 304, 13, DARK)
        _disc(image, wheel, 304, 5, WHITE)


def _ball(image: Image, x: float, paint: Colour) -> None:
    _disc(image, x, 280, 32, paint)
    _disc(image, x + 17 * math.cos(x / 32), 280 + 17 * math.sin(x / 32), 6, WHITE)


def _house(image: Image, x: float) -> None:
    _box(image, x, 210, 62, 40, WHITE)
    _shape(
        image,
        x,
        145,
        80,
        lambda dx, dy: np.maximum(0.55 * (abs(dx) - 1.5 * dy - 40), dy - 28),
        WOOD,
    )
    _box(image, x - 24, 226, 12, 24, WOOD, 2)
    _box(image, x + 26, 208, 15, 13, (120, 176, 226), 2)


def _windmill(image: Image, x: float) -> None:
    _box(image, x, 196, 24, 56, WHITE, 6)
    _shape(
        image,
        x,
        140,
        80,
        lambda dx, dy: np.maximum(0.7 * abs(abs(dx) - abs(dy)) - 7, np.hypot(dx, dy) - 76),
        WOOD,
    )
    _disc(image, x, 140, 9, DARK)


def _disc(image: Image, x: float, y: float, radius: float, paint: Colour) -> None:
    _shape(image, x, y, radius, lambda dx, dy: np.hypot(dx, dy) - radius, paint)


def _box(
    image: Image, x: float, y: float, across: float, down: float, paint: Colour, corner: float = 0.5
) -> None:
    """`across` and `down` reach from the centre to the edges."""

    def distance(dx: Grid, dy: Grid) -> Grid:
        beyond = np.maximum(abs(dx) - across + corner, 0), np.maximum(abs(dy) - down + corner, 0)
        outside: Grid = np.hypot(*beyond) - corner
        return outside

    _shape(image, x, y, max(across, down), distance, paint)


def _shape(
    image: Image,
    x: float,
    y: float,
    reach: float,
    distance: Callable[[Grid, Grid], Grid],
    paint: Colour,
) -> None:
    """Paint where the signed distance from the shape's edge is negative, smoothing that edge."""
    top, left = max(0, int(y - reach - 1)), max(0, int(x - reach - 1))
    patch = image[top : max(0, int(y + reach + 2)), left : max(0, int(x + reach + 2))]
    dy = np.arange(patch.shape[0], dtype=np.float32)[:, None] + np.float32(top - y)
    dx = np.arange(patch.shape[1], dtype=np.float32)[None, :] + np.float32(left - x)
    cover = np.clip(0.5 - distance(dx, dy), 0, 1)[..., None]
    patch[:] = patch + cover * (np.array(paint, np.float32) - patch)
