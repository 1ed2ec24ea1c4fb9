"""Giving frames to FFmpeg's filters."""

import av
import av.filter
from av.filter.context import FilterContext


def source_for(graph: av.filter.Graph, like: av.VideoFrame) -> FilterContext:
    """An input for frames like this one. `Graph.add_buffer` would lose their colour tags."""
    return graph.add(
        "buffer",
        video_size=f"{like.width}x{like.height}",
        pix_fmt=like.format.name,
        colorspace=str(like.colorspace),
        range=str(like.color_range),
        time_base="1/1000",
    )


def boxed(frame: av.VideoFrame, size: tuple[int, int], stretch: float) -> av.VideoFrame:
    """The frame at `size`, in its own shape between black bars.

    `stretch` is how much wider its pixels are than those of the result.
    """
    scale = min(size[0] / (frame.width * stretch), size[1] / frame.height)
    inner = frame.width * stretch * scale, frame.height * scale
    if size[0] - inner[0] < 2 and size[1] - inner[1] < 2:
        return frame
    # Colour planes of half the size need even numbers.
    width, height = (max(2, int(side + 0.5) // 2 * 2) for side in inner)
    across, down = (side + side % 2 for side in size)
    graph = av.filter.Graph()
    graph.threads = 1
    stages = [
        graph.add("scale", f"{width}:{height}:interl=-1"),
        graph.add("pad", f"{across}:{down}:{(across - width) // 2}:{(down - height) // 4 * 2}"),
    ]
    graph.link_nodes(source_for(graph, frame), *stages, graph.add("buffersink")).configure()
    graph.vpush(frame)
    return graph.vpull()


def deinterlaced(frame: av.VideoFrame, height: int) -> av.VideoFrame:
    """The frame at the moment of its first field, good for showing `height` rows high.

    No other frame is consulted, so a frame looks the same however it was reached.
    """
    # FFmpeg 9 splits a frame only if its half-height colour planes split evenly too.
    one_field_is_enough = 2 * height <= frame.height and frame.height % 4 == 0
    graph = av.filter.Graph()
    graph.threads = 1
    method = graph.add("separatefields" if one_field_is_enough else "yadif")
    graph.link_nodes(source_for(graph, frame), method, graph.add("buffersink")).configure()
    graph.vpush(frame)
    graph.vpush(None)
    return graph.vpull()
