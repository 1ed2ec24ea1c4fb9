"""The lead's Checkpoints page: each model trained from a baseline, set against it."""
