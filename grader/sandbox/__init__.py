"""This package starts, confines, measures and ends programs. It gives no verdicts."""
