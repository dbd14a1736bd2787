"""This package finds pairs of submissions whose code is alike. It runs nothing."""
