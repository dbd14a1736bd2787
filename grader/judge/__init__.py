"""This package compares, explains and scores finished runs. It does no I/O and knows no kind."""
