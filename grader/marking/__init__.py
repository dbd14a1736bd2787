"""This package holds the marks and comments that people give, and applies them to grades."""
