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
