"""A model's raw reply, and the envelopes that it comes in."""
