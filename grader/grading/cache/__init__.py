"""Builds and runs, kept by all that went into them. Verdicts are never kept."""
