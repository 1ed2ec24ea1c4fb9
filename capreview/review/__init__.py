"""A person at work, without Qt: the queue, the open review, adjudication and spot checks."""
