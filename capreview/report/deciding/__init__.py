"""Which model to use: one measure, one test that may be looked at often, and rounds of review."""
