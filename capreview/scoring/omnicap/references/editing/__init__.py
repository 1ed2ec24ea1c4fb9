"""A person correcting references at the footage, without Qt."""
