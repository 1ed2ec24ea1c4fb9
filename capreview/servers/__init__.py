"""Talking to a model on a server. This is the product's only use of the network."""
