"""A sample study, made up from end to end."""
