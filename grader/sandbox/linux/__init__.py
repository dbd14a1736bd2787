"""This package is the runner for Linux, which confines programs. See docs/isolation.md."""
