"""OmniCapBench's metrics. The odd corners are its own, kept so that the numbers compare."""
