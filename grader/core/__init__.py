"""This package holds the types and small tools that all the others share."""
