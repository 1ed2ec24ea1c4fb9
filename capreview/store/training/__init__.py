"""Training exports: recording one, and reading which clips a model may have been trained on."""
