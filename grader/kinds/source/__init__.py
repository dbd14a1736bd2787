"""This package grades the source code itself, by rules such as "uses recursion"."""
