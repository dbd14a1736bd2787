"""Checking and grading from start to end, for the commands, the Python API and pytest alike."""
