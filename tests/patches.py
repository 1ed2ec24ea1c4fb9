"""Clips of five patches of known colour, encoded in each way that cameras and editors use."""

import av
import numpy as np

from tests.clips import make_clip

RED, GREEN, SKIN = (200, 30, 30), (30, 160, 60), (224, 172, 140)
PATCHES = np.array([RED, GREEN, SKIN, (255, 255, 255), (20, 20, 20)])
HD, SD = (1280, 720), (720, 576)
BT709 = {"colorspace": 1, "color_primaries": 1, "color_trc": 1}
HLG = {"colorspace": 9, "color_primaries": 9, "color_trc": 18}
PQ = {"colorspace": 9, "color_primaries": 9, "color_trc": 16}
TEN_BITS = {"pixels": "yuv420p10le", "matrix": "bt2020"}
# ITU-R BT.2087.
_TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])


def nits_of(colours):
    """The light of 8-bit colours in BT.2020, with white at 203 nits as ITU-R BT.2408 has it."""
    return 203 * (colours / 255) ** 2.4 @ _TO_BT2020.T


def pq_signal(nits):
    power = (nits / 10_000) ** (2610 / 16384)
    return _sixteen_bits(((107 + 2413 * power) / (128 + 2392 * power)) ** (2523 / 32))


def hlg_signal(nits):
    luminance = np.maximum(nits @ [0.2627, 0.678, 0.0593], 1e-6)[..., None] / 1000
    scene = nits / 1000 * luminance ** (-0.2 / 1.2)
    bright = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-6)) + 0.55991073
    return _sixteen_bits(np.where(scene <= 1 / 12, np.sqrt(3 * scene), bright))


def _sixteen_bits(signal):
    return np.rint(signal * 65535).astype(np.uint16)


def side_by_side(colours):
    def draw(number, width, height):
        return np.tile(colours[np.arange(width) * len(colours) // width], (height, 1, 1))

    return draw


_PLAIN = side_by_side(PATCHES.astype(np.uint8))
_HLG = side_by_side(hlg_signal(nits_of(PATCHES)))
_PQ = side_by_side(pq_signal(nits_of(PATCHES)))

# How each is made, and by how many levels it may be shown off.
ENCODINGS = {
    "tagged_hd": ({"size": HD, "matrix": "itu709", "tags": BT709}, 8),
    "untagged_hd": ({"size": HD, "matrix": "itu709"}, 8),
    "untagged_upright_hd": ({"size": HD[::-1], "matrix": "itu709"}, 8),
    "hd_tagged_601": ({"size": HD, "matrix": "itu601", "tags": {"colorspace": 6}}, 8),
    "untagged_sd": ({"size": SD, "matrix": "itu601"}, 8),
    "untagged_upright_sd": ({"size": (480, 854), "matrix": "itu601"}, 8),
    "motion_jpeg_hd": ({"size": HD, "codec": "mjpeg", "pixels": "yuvj420p"}, 8),
    "hlg": ({"draw": _HLG, "tags": HLG, **TEN_BITS}, 20),
    "hlg_hevc": ({"draw": _HLG, "tags": HLG, "codec": "libx265", **TEN_BITS}, 20),
    "pq": ({"draw": _PQ, "tags": PQ, **TEN_BITS}, 20),
    "pq_with_no_other_tag": ({"draw": _PQ, "tags": {"color_trc": 16}, **TEN_BITS}, 20),
}


def patch_clip(path, encoding, frames=3):
    return make_clip(path, frames=frames, **{"draw": _PLAIN, **ENCODINGS[encoding][0]})


def patch_picture(path, codec, pixels):
    encoder = av.CodecContext.create(codec, "w")
    encoder.width, encoder.height = HD
    encoder.pix_fmt, encoder.time_base = pixels, 1
    frame = av.VideoFrame.from_ndarray(_PLAIN(0, *HD), "rgb24")
    path.write_bytes(b"".join(map(bytes, [*encoder.encode(frame), *encoder.encode()])))
    return path


def pixels_of(picture):
    """A `Picture` as rows of red, green and blue."""
    rows = np.frombuffer(picture.pixels, np.uint8)[: picture.height * picture.stride]
    return rows.reshape(picture.height, -1, 4)[:, : picture.width, 2::-1].astype(int)


def patches_in(pixels):
    height, width, _ = pixels.shape
    return pixels[height // 2, [(2 * n + 1) * width // 10 for n in range(5)]].astype(int)


def levels_off(pixels):
    return abs(patches_in(pixels) - PATCHES).max()
