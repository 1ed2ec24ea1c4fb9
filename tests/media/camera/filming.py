"""Clips made by moving a crop over a detailed picture."""

import math
from functools import cache

import cv2
import numpy as np

from tests.clips import make_clip

RATE, SIZE = 25, (320, 180)
STEPS = {
    "static": (0, 0, 1),
    "pan_left": (-3, 0, 1),
    "pan_right": (1, 0, 1),
    "tilt_up": (0, -1, 1),
    "tilt_down": (0, 2, 1),
    "zoom_in": (0, 0, 0.994),
    "zoom_out": (0, 0, 1.008),
    "handheld": (0, 0, 1),
}


@cache
def scene(seed, side=1400):
    chance = np.random.default_rng(seed)
    layers = [
        cv2.resize(chance.random((side // n, side // n, 3)), (side, side)) for n in (4, 14, 50)
    ]
    return np.clip((sum(layers) - 1.5) * 150 + 128, 0, 255).astype(np.uint8)


def film(path, *shots, crossing=False, seconds=2, **options):
    """Each shot is a list of movements. A crossing object takes a quarter of the frame."""
    frames = []
    for seed, movements in enumerate(shots):
        x, y, scale, thing = 700.0, 700.0, 1.0, 80.0
        for movement in movements:
            across, down, zoom = STEPS[movement]
            for n in range(seconds * RATE):
                x, y, scale = x + across * scale, y + down * scale, scale * zoom
                shake = (movement == "handheld") * np.array(
                    [4 * math.sin(n / 2.1), 3 * math.sin(n / 1.3)]
                )
                corner = np.array([x, y]) + shake - scale * np.array(SIZE) / 2
                matrix = np.array([[scale, 0, corner[0]], [0, scale, corner[1]]])
                frame = cv2.warpAffine(
                    scene(seed), matrix, SIZE, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
                )
                if crossing:
                    thing = (thing + (-2 if across < 0 else 2)) % 160
                    frame[45:135, int(thing) : int(thing) + 160] = scene(9)[:180:2, :320:2]
                frames.append(frame)
    return make_clip(path, len(frames), RATE, size=SIZE, draw=lambda n, *_: frames[n], **options)
