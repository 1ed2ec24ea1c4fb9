"""Widgets that know of no window."""
