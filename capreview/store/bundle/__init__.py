"""The bundle: a study's records in one zip."""
