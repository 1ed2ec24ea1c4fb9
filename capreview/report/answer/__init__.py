"""The report's first part. It loads no SciPy, so it is on screen long before the rest."""
