"""A review while it is being made, and what can be done to it."""
