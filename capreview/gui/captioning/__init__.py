"""Getting captions from a model: the form, and the run in the background."""
