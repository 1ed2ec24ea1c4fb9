"""A model's raw reply, whether it is a whole file, a JSON string or a table's cell."""
