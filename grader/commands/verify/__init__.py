"""This package tests a suite itself, for `grader verify`."""
