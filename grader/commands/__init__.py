"""This package carries out each command, for the command line, the Python API and pytest."""
