"""Getting a model's captions of a folder of clips into a study."""
