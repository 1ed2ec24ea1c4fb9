"""The pages that stand in for the text: the guidelines, the queue, and the ends of the work."""
