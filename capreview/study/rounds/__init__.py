"""What the decision needs next: the captions of a round, and the one step to take now."""
