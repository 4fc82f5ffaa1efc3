"""MaxEnt tableaux: fitting, prediction, and the statistics that papers report."""
