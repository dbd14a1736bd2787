"""Turning results into files and text. Each format escapes for itself."""
