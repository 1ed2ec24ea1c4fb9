"""Drafting references with a model: three rounds a clip, each held to the rules."""
