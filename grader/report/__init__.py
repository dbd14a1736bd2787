"""This package turns results into files and text. Each format does its own escaping."""
