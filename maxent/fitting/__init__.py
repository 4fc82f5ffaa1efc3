"""One objective, one prior, one optimiser and one results object for every kind of model."""
