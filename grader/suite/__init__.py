"""This package loads a `Suite`: YAML text becomes nodes, then specs, then the model."""
