"""The caption formats, a module each. `formats.registry` lists those that are read."""
