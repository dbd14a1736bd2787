"""Grades student programs in any language on cases written in YAML."""

__version__ = "0.1.0"

# The command line is the interface: every module of this package is private.
__all__: list[str] = []
