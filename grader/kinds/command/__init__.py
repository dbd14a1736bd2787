"""This package grades source code with a tool of the instructor's choice, such as a linter."""
