"""OmniCapBench: its metrics, and `references/` for making its references.

The metrics' odd corners are its own, kept so that the numbers compare.
"""
