"""This package confines programs on Linux, as docs/reference/isolation.md describes."""
