"""Where files live, and how one is written whole or not at all."""
