"""This package serves a report folder to a marker's browser, for `grader review`."""
