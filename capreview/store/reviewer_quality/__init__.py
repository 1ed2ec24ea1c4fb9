"""Signs that a reviewer is careless or out of step, and the hidden checks that test for it."""
