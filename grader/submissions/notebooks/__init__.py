"""This package turns a Jupyter notebook into a Python file that can be run or imported."""
