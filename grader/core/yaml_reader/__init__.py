"""This package reads YAML as raw text with positions, so that an error can name its line."""
