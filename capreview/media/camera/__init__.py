"""Measuring cuts and camera movement from the footage, with OpenCV."""
