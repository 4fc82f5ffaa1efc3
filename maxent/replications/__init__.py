"""The studies of Allen and of Koirala, with their figures beside ours."""
