"""A clip without its tags: its position, author, comments, dates, cover art and data tracks.

A video is not muxed again, since a muxer rewrites edit lists and timestamps. Each module knows
one container, keeps the parts that playing needs, and turns the rest into padding where it lies.

So each frame, time and colour stays as it was. A picture loses its texts, XMP and EXIF, but for the
orientation. A file that cannot be stripped is encoded again for a server, and refused for a pack.
"""
